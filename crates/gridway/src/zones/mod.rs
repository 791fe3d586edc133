//! What a query's hazards do to the cells.
//!
//! A zone is found as a [`Region`], by growing the hazard's cells with a [`Stencil`] or by walking
//! from them. [`Zones`] gathers the regions of a query in a form that is quick to look up.

mod build;
mod dilate;
mod mask;
mod nearest;
mod paged;
mod paint;
mod penalties;
mod reach;
mod region;
mod stencil;
mod steps;

use std::ops::Range;

pub(crate) use self::build::{Danger, Level};
pub(crate) use self::mask::Mask;
use self::paged::Paged;
use self::penalties::Penalties;
pub(crate) use self::region::{Region, Span};
pub(crate) use self::stencil::{Stencil, grown, whole};
pub(crate) use self::steps::Walk;
use crate::Result;
use crate::bits::{WORD, ones, pieces, runs};
use crate::cell::Shape;
use crate::costs::Number;

/// The cells that hazards forbid or make dearer. Its memory follows their area, not the grid's.
#[derive(Clone, Debug, Default)]
pub struct Zones {
    /// A bit for each index.
    forbidden: Paged<u64>,
    penalties: Penalties,
}

impl Zones {
    /// Calls `visit` with the parts of `cells` that are in a zone, in order, and what each adds to
    /// a cost: infinity where it is forbidden. Cells are counted row by row, as `y * width + x`. A
    /// long run may come in several parts.
    #[inline]
    pub fn for_each_run(&self, cells: Range<usize>, mut visit: impl FnMut(Range<usize>, f64)) {
        for (block, part) in pieces(cells) {
            let first = block * WORD;
            if self.penalties.touch(block) {
                let mut extras = [0.0; WORD];
                let (mut start, extras) = (first + part.start, &mut extras[part]);
                self.apply::<f64>(start, extras);
                for run in extras.chunk_by(|a, b| a == b) {
                    if run[0] > 0.0 {
                        visit(start..start + run.len(), run[0]);
                    }
                    start += run.len();
                }
            } else {
                for run in runs(&[self.forbidden.get(block) & ones(part)]) {
                    visit(first + run.start..first + run.end, f64::INFINITY);
                }
            }
        }
    }

    /// Adds the zones to the `costs` of the cells from index `start` on.
    #[inline(always)]
    pub(crate) fn apply<T: Number>(&self, start: usize, costs: &mut [T]) {
        self.penalties.add_to(start, costs);
        self.close(start, costs);
    }

    /// Writes `T::FAR` for the forbidden ones of the cells from index `start` on.
    #[inline(always)]
    pub(crate) fn close<T: Number>(&self, start: usize, costs: &mut [T]) {
        for (number, costs) in costs.chunks_mut(32).enumerate() {
            let closed = self.forbidden_from(start + number * 32) as u32;
            if closed != 0 {
                for (bit, cost) in costs.iter_mut().enumerate() {
                    // A sum, since before AVX-512 a store of only some bytes goes one by one.
                    *cost = cost.plus(if closed & (1 << bit) != 0 { T::FAR } else { T::default() });
                }
            }
        }
    }

    /// A bit for each of the 64 cells from `index` on, the lowest first, set if it is forbidden.
    #[inline(always)]
    pub(crate) fn forbidden_from(&self, index: usize) -> u64 {
        let (low, high) = (self.forbidden.get(index / WORD), self.forbidden.get(index / WORD + 1));
        ((u128::from(high) << WORD | u128::from(low)) >> (index % WORD)) as u64
    }

    /// What is added to the cost of the cell at `index`.
    #[inline]
    pub(crate) fn extra(&self, index: usize) -> f64 {
        let forbidden = self.forbidden.get(index / WORD) >> (index % WORD) & 1 != 0;
        if forbidden { f64::INFINITY } else { self.penalties.get(index) }
    }

    /// Whether any cell is forbidden.
    pub(crate) fn forbid_any(&self) -> bool {
        !self.forbidden.is_blank()
    }

    /// The largest finite penalty on a cell, and whether all of them are whole numbers.
    #[inline]
    pub(crate) fn penalties(&self) -> (f64, bool) {
        self.penalties.summary()
    }

    /// Forbids the cells of `region` too.
    pub(crate) fn forbid(&mut self, shape: Shape, region: &Region) -> Result<()> {
        self.forbidden.merge(shape, region, |forbidden, cells| {
            *forbidden |= cells;
            Ok(())
        })
    }
}
