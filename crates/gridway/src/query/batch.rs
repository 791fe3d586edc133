//! Many routes on all cores.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::Query;
use crate::buffer::reserve;
use crate::effort::Effort;
use crate::terrain::Terrain;
use crate::{Cell, Error, Result, Route, for_each_parallel};

/// A batch that is done sooner than this would not repay waking other threads.
const ALONE: Duration = Duration::from_micros(100);

/// The most pairs that a thread takes at once: enough to hide the cost of taking them.
const CHUNK: usize = 256;

/// The least time between two calls of the watcher.
const REPORT_EVERY: Duration = Duration::from_millis(1);

impl Query<'_> {
    /// The cost from each start to its goal, in order, with infinity where there is no route.
    ///
    /// The pairs are shared among all cores, and the hazards' zones are found only once.
    pub fn route_costs(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<f64>> {
        self.answer_each(pairs, f64::INFINITY, |query, terrain, start, goal| {
            query.answer(terrain, &[start], &[goal], |trip| trip.cost())
        })
    }

    /// The route from each start to its goal, in order, where there is one.
    ///
    /// The pairs are shared among all cores, and the hazards' zones are found only once.
    pub fn routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<Route>>> {
        self.answer_each(pairs, None, |query, terrain, start, goal| {
            query.answer(terrain, &[start], &[goal], |trip| trip.route()).map(Some)
        })
    }

    /// What `solve` says of each pair, or `no_route`.
    fn answer_each<T: Clone + Send>(
        &self,
        pairs: &[(Cell, Cell)],
        no_route: T,
        solve: impl Fn(&Query, &Terrain, Cell, Cell) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<T>> {
        // Checked first, so that the error does not depend on which thread meets it.
        self.limit()?;
        let shape = self.grid.shape();
        pairs.iter().try_for_each(|&(start, goal)| shape.check(start).and(shape.check(goal)))?;
        let terrain = self.terrain()?;

        let mut answers = Vec::new();
        reserve(&mut answers, pairs.len())?;
        answers.resize(pairs.len(), no_route);

        let progress = Progress::new(self.effort, pairs.len());
        let watcher = |_| progress.check_in();
        let effort = Effort { threads: Some(1), watcher: Some(&watcher) };
        let query = Query { effort, ..*self };
        let work = |chunk: Chunk<T>| {
            for (&(start, goal), answer) in chunk.pairs.iter().zip(chunk.answers) {
                if progress.failure.get().is_some() {
                    return;
                }
                match solve(&query, &terrain, start, goal) {
                    Ok(Some(found)) => *answer = found,
                    Ok(None) => {}
                    Err(error) => progress.fail(error),
                }
            }
            progress.done.fetch_add(chunk.pairs.len(), Relaxed);
            let _ = progress.check_in();
        };

        let mut left = Chunk { pairs, answers: &mut answers };
        if !self.has_long_search(pairs) {
            let mut count = 1;
            while progress.began.elapsed() < ALONE
                && let Some(chunk) = left.take(count)
            {
                work(chunk);
                count = CHUNK.min(2 * count);
            }
        }
        if !left.pairs.is_empty() {
            // Chunks shrink towards the end, so that the threads finish together.
            let (most, shares) = (left.pairs.len(), 8 * self.effort.thread_count());
            let chunks = (0..most).map_while(|_| {
                let count = (left.pairs.len() / shares).clamp(1, CHUNK);
                left.take(count).filter(|_| progress.failure.get().is_none())
            });
            for_each_parallel(self.effort.threads, chunks, work);
        }
        progress.failure.into_inner().map_or(Ok(answers), Err)
    }

    /// Whether the first pair alone may take so long that other threads should not wait for it.
    fn has_long_search(&self, pairs: &[(Cell, Cell)]) -> bool {
        let span = |&(a, b): &(Cell, Cell)| a.x.abs_diff(b.x) + a.y.abs_diff(b.y);
        let searches = self.index.is_none() || !self.hazards.is_empty();
        searches && pairs.first().is_some_and(|pair| span(pair) > 256)
    }
}

/// Some pairs, and the places for their answers.
struct Chunk<'a, T> {
    pairs: &'a [(Cell, Cell)],
    answers: &'a mut [T],
}

impl<T> Chunk<'_, T> {
    /// Splits off the first `count` pairs, or all that are left, if any are.
    fn take(&mut self, count: usize) -> Option<Self> {
        let first = ..count.min(self.pairs.len());
        let chunk = Self {
            pairs: self.pairs.split_off(first)?,
            answers: self.answers.split_off_mut(first)?,
        };
        (!chunk.pairs.is_empty()).then_some(chunk)
    }
}

/// What the threads of a batch share: how far they are, and whether they must stop.
struct Progress<'a> {
    effort: Effort<'a>,
    caller: ThreadId,
    began: Instant,
    reported: Mutex<Instant>,
    total: usize,
    done: AtomicUsize,
    failure: OnceLock<Error>,
}

impl<'a> Progress<'a> {
    fn new(effort: Effort<'a>, total: usize) -> Self {
        let began = Instant::now();
        Self {
            effort,
            caller: thread::current().id(),
            began,
            reported: Mutex::new(began),
            total,
            done: AtomicUsize::new(0),
            failure: OnceLock::new(),
        }
    }

    /// Stops the batch. The first error is the cause of any others.
    fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
    }

    /// Tells any thread whether to go on. The caller's thread first asks the watcher, if it is due.
    fn check_in(&self) -> ControlFlow<()> {
        let watched = self.effort.watcher.is_some() && self.failure.get().is_none();
        if watched && thread::current().id() == self.caller {
            let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
            if reported.elapsed() >= REPORT_EVERY {
                let share = self.done.load(Relaxed) as f64 / self.total as f64;
                self.effort.report(share).unwrap_or_else(|error| self.fail(error));
                *reported = Instant::now();
            }
        }
        if self.failure.get().is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
