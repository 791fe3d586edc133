//! What a grid remembers to speed up later routes. None of it changes an answer.

mod regions;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use regions::Regions;

use crate::cell::Shape;

use crate::effort::Effort;
use crate::search::jump::Jumper;
use crate::terrain::Terrain;
use crate::{Grid, Rect, Result};

/// Shared by the clones of a grid until one of them is edited.
#[derive(Clone, Default)]
pub(crate) struct Caches(Arc<Shared>);

#[derive(Default)]
struct Shared {
    regions: OnceLock<Regions>,
    /// About how many cells have been searched for routes that do not exist.
    wasted: AtomicUsize,
    desks: OnceLock<Box<Desk>>,
}

/// Holds a jumper for one thread at a time. There are as many as threads have searched at once.
#[derive(Default)]
#[repr(align(128))]
struct Desk {
    jumper: Mutex<Option<Jumper>>,
    next: OnceLock<Box<Desk>>,
}

thread_local! {
    /// The desk that this thread had last, whose memory is likely in its core's cache.
    static USUAL_DESK: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl Caches {
    /// Called after the cells of `area` have changed.
    pub fn edited(&mut self, area: &Rect) {
        if Arc::get_mut(&mut self.0).is_none() {
            self.part_from_clones();
        }
        let Some(shared) = Arc::get_mut(&mut self.0) else { return };
        (shared.regions, shared.wasted) = Default::default();
        let mut next = shared.desks.get_mut();
        while let Some(desk) = next {
            if let Ok(Some(jumper)) = desk.jumper.get_mut() {
                jumper.edited(area);
            }
            next = desk.next.get_mut();
        }
    }

    /// Takes the idle jumpers along, since the clone left behind is usually a field's and needs
    /// none.
    fn part_from_clones(&mut self) {
        let shared = std::mem::take(self).0;
        let desks = std::iter::successors(shared.desks.get(), |desk| desk.next.get());
        for (old, new) in desks.zip(self.desks()) {
            if let (Ok(mut old), Ok(mut new)) = (old.jumper.try_lock(), new.jumper.try_lock()) {
                *new = old.take();
            }
        }
    }

    /// Lends a jumper to `work`. This never waits for another thread.
    pub fn with_jumper<T>(
        &self,
        shape: Shape,
        work: impl FnOnce(&mut Jumper) -> Result<T>,
    ) -> Result<T> {
        let (mut number, mut others) = (USUAL_DESK.get(), 0..);
        let mut seat = loop {
            match self.desks().nth(number).map(|desk| desk.jumper.try_lock()) {
                Some(Ok(seat)) => break seat,
                _ => number = others.next().unwrap_or_default(),
            }
        };
        USUAL_DESK.set(number);
        match &mut *seat {
            Some(jumper) if jumper.is_sound() => work(jumper),
            seat => work(seat.insert(Jumper::new(shape)?)),
        }
    }

    /// All desks, without end: they are made as they are reached.
    fn desks(&self) -> impl Iterator<Item = &Desk> {
        let mut link = &self.0.desks;
        std::iter::repeat_with(move || {
            let desk = &**link.get_or_init(Box::default);
            link = &desk.next;
            desk
        })
    }

    /// The regions of the grid without zones, if they are known.
    #[inline]
    pub fn regions(&self) -> Option<&Regions> {
        self.0.regions.get()
    }

    /// Notes that about `area` cells of `grid` were searched in vain, and finds its regions unless
    /// such searches have been too quick to repay that.
    pub fn searched_in_vain(&self, grid: &Grid, area: usize, effort: Effort) -> Result<()> {
        let wasted = self.0.wasted.fetch_add(area, Ordering::Relaxed).saturating_add(area);
        let is_worthwhile = wasted >= (grid.shape().cells() / 1024).max(1024);
        if is_worthwhile && grid.wall_count() > 0 && self.regions().is_none() {
            // If another thread was first, its regions are the same.
            let _ = self.0.regions.set(Regions::new(&Terrain::new(grid, None), effort)?);
        }
        Ok(())
    }
}
