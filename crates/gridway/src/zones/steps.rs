//! Zones that are measured in steps around walls.

use std::cmp::Reverse;

use super::mask::REPORT_WORDS;
use super::stencil::grown;
use super::{Danger, Mask, Region, Span, Stencil};
use crate::bits::WORD;
use crate::buffer::reserve;
use crate::effort::Effort;
use crate::search::flood::{Flood, Totals};
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::{Buffer, Corners, Grid, Rect, Result};

/// Monsters that walk between a grid's original walls, each as far as its danger's level.
pub(crate) struct Walk<'a> {
    /// Every step costs 1.
    ground: Terrain<'a>,
    body: Vec<&'a Stencil>,
    /// The furthest walkers first.
    dangers: &'a [Danger<'a>],
    effort: Effort<'a>,
}

impl<'a> Walk<'a> {
    /// `dangers` must be sorted by falling level, and there must be at least one.
    pub fn new(grid: &'a Grid, dangers: &'a [Danger<'a>], effort: Effort<'a>) -> Self {
        debug_assert!(dangers.is_sorted_by_key(|danger| Reverse(danger.level)));
        let mut ground = Terrain::new(grid.ground(), None);
        ground.moves = grid.moves();
        Self { ground: ground.counting_steps(), body: grid.body_stencils(), dangers, effort }
    }

    /// The cells where the traveller is in reach of a monster. There are `count`, within `bounds`.
    pub(super) fn zone(&self, count: usize, bounds: &Rect) -> Result<Region> {
        let (shape, most) = (self.ground.shape, self.dangers[0].level as usize);
        let area = grown(bounds, (most, most), (most, most), shape);
        let area = self.body.iter().fold(area, |area, stencil| stencil.grow(&area));

        // Rough costs in nanoseconds.
        let (words, count, side) =
            (Mask::words_for(&area) as f64, count as f64, 2.0 * most as f64 + 1.0);
        let together = words * (4.0 + most as f64 / 3.0);
        let apart = count * (400.0 + side * side * (1.0 + most as f64 / 64.0));
        let cells = (area.x.len().max(16) * area.y.len()) as f64;
        let flooded = (count * (side + 64.0).powi(2)).min(cells) + 30.0 * count;
        if together < apart.min(flooded) {
            let zone = self.step_by_step(self.dangers, area)?;
            return Region::Mask(zone).dilated(&self.body, self.effort);
        }
        if apart < flooded {
            return self.one_by_one()?.dilated(&self.body, self.effort);
        }
        let limit = most as f64;
        let region = self.flood(limit, |totals| Region::reached(totals, limit, area, shape))?;
        self.finish(region.unwrap_or(Region::Spans(Vec::new())))
    }

    /// Every cell's steps from the nearest monster, if all have one level and any can walk at all.
    pub fn distances(&self) -> Result<Option<Buffer<f64>>> {
        self.flood(f64::INFINITY, |totals| totals.take_all(f64::INFINITY, self.effort))
    }

    /// What [`Walk::zone`] gives at a level of `steps`, from the [`Walk::distances`].
    pub fn zone_within(&self, distances: &[f64], steps: f64) -> Result<Region> {
        let shape = self.ground.shape;
        let mut region = Region::Mask(Mask::new(super::whole(shape))?);
        region.add_totals(shape, 0, distances, steps);
        self.finish(region)
    }

    /// Adds the monsters' own cells, which a flood leaves out if they are walls, and the
    /// traveller's size.
    fn finish(&self, mut region: Region) -> Result<Region> {
        let monsters = self.dangers.iter().flat_map(|danger| danger.cells);
        match &mut region {
            Region::Spans(spans) => spans.extend(monsters.map(|&cell| Span::from(cell))),
            Region::Mask(mask) => self.dangers.iter().for_each(|danger| mask.insert(danger.cells)),
        }
        region.dilated(&self.body, self.effort)
    }

    /// One flood serves all: a monster with fewer steps starts late.
    fn flood<T>(
        &self,
        limit: f64,
        read: impl FnOnce(&mut dyn Totals) -> Result<T>,
    ) -> Result<Option<T>> {
        let (ground, mut sources, mut offsets) = (&self.ground, Vec::new(), Vec::new());
        for danger in self.dangers {
            let late = (self.dangers[0].level - danger.level) as f64;
            for &cell in danger.cells {
                if ground.is_open(cell) {
                    sources.push(cell);
                    offsets.push(late);
                    continue;
                }
                for &direction in ground.moves.directions() {
                    if ground.moves.allows(cell, direction, |cell| ground.is_open(cell)) {
                        sources.push(cell.step(direction));
                        offsets.push(late + 1.0);
                    }
                }
            }
        }
        let flood = Flood { offsets: &offsets, limit, ..Flood::new(ground, &sources, self.effort) };
        (!sources.is_empty()).then(|| flood.run(read)).transpose()
    }

    /// Lets each monster walk in a small block of its own.
    fn one_by_one(&self) -> Result<Region> {
        let mut spans = Vec::new();
        for (done, monster) in (1..).zip(self.dangers.iter().flat_map(|danger| danger.each())) {
            let margin = (monster.level as usize, monster.level as usize);
            let area = grown(&monster.cells[0].into(), margin, margin, self.ground.shape);
            reserve(&mut spans, area.x.len().div_ceil(2) * area.y.len())?;
            self.step_by_step(&[monster], area)?.spans().for_each(|span| spans.push(span));
            if done % 1024 == 0 {
                self.effort.report(0.5)?;
            }
        }
        Ok(Region::Spans(spans))
    }

    /// Lets the monsters of `dangers` take one step at a time, all at once, in `area`.
    fn step_by_step(&self, dangers: &[Danger], area: Rect) -> Result<Mask> {
        let open = Mask::of_terrain(&self.ground, area.clone(), true, self.effort)?;
        let (mut zone, mut next) = (Mask::new(area.clone())?, Mask::new(area)?);
        let (most, mut waiting) = (dangers[0].level, dangers);
        for steps_left in (0..=most).rev() {
            while let Some(danger) = waiting.first().filter(|danger| danger.level == steps_left) {
                zone.insert(danger.cells);
                waiting = &waiting[1..];
            }
            if steps_left == 0 {
                break;
            }
            let moves = self.ground.moves;
            let spread = if moves.has_diagonals() {
                vectorised!(step::<true>(&zone, &open, moves.corners, &mut next))
            } else {
                vectorised!(step::<false>(&zone, &open, moves.corners, &mut next))
            };
            std::mem::swap(&mut zone, &mut next);
            if !spread && waiting.is_empty() {
                break;
            }
            if open.words().len() >= REPORT_WORDS {
                self.effort.report(1.0 - steps_left as f64 / most as f64)?;
            }
        }
        Ok(zone)
    }
}

/// Writes `zone` and the open cells one step from it to `next`, and says whether that is more.
#[inline(always)]
fn step<const DIAGONALS: bool>(
    zone: &Mask,
    open: &Mask,
    corners: Corners,
    next: &mut Mask,
) -> bool {
    let (next, mut new) = (next.words_mut(), 0);
    let len = next.len();
    let (above, open_above) = (Neighbours::new(zone, -1, len), Neighbours::new(open, -1, len));
    let (below, open_below) = (Neighbours::new(zone, 1, len), Neighbours::new(open, 1, len));
    let (level, open) = (Neighbours::new(zone, 0, len), Neighbours::new(open, 0, len));
    for (place, next) in (0..len).zip(next) {
        let mut near = above.own[place] | below.own[place] | level.left(place) | level.right(place);
        if DIAGONALS {
            let (up, down) = (open_above.own[place], open_below.own[place]);
            let (left, right) = (open.left(place), open.right(place));
            near |= above.left(place) & corners.passes(up, left, u64::MAX)
                | above.right(place) & corners.passes(up, right, u64::MAX)
                | below.left(place) & corners.passes(down, left, u64::MAX)
                | below.right(place) & corners.passes(down, right, u64::MAX);
        }
        let entered = near & open.own[place] & !level.own[place];
        new |= entered;
        *next = entered | level.own[place];
    }
    new != 0
}

/// For each word of a mask, the words around the one that is some rows away.
struct Neighbours<'a> {
    before: &'a [u64],
    own: &'a [u64],
    after: &'a [u64],
}

impl<'a> Neighbours<'a> {
    #[inline(always)]
    fn new(mask: &'a Mask, rows: isize, len: usize) -> Self {
        let words = mask.words_from(rows * mask.stride as isize - 1);
        Self { before: &words[..len], own: &words[1..][..len], after: &words[2..][..len] }
    }

    /// For each cell, the bit of the cell to its left.
    #[inline(always)]
    fn left(&self, place: usize) -> u64 {
        self.own[place] << 1 | self.before[place] >> (WORD - 1)
    }

    #[inline(always)]
    fn right(&self, place: usize) -> u64 {
        self.own[place] >> 1 | self.after[place] << (WORD - 1)
    }
}
