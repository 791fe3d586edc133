//! A search outwards from sources, for any terrain.

use super::queue;
use crate::effort::Effort;
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Result, Travel};

/// A search to run.
#[derive(Clone, Copy)]
pub(crate) struct Flood<'a> {
    pub terrain: &'a Terrain<'a>,
    pub travel: Travel,
    /// Open cells, at least one.
    pub sources: &'a [Cell],
    /// The total that each source starts with; empty if all start with 0.
    pub offsets: &'a [f64],
    /// If there are any, only the cheapest ways to the nearest of them need be right.
    pub goals: &'a [Cell],
    /// Totals above this need not be right.
    pub limit: f64,
    pub effort: Effort<'a>,
}

/// What a flood leaves. A total that need not be right is too high, never too low.
pub(crate) trait Totals {
    /// The total of a cell of the grid; infinity if it was not reached.
    fn total(&self, cell: Cell) -> f64;

    /// About how many cells the search touched.
    fn area(&self) -> usize;

    /// Calls `visit` with a first index and the totals from there on, for disjoint runs in no
    /// order that hold every cell reached.
    fn for_each_run(&self, visit: &mut dyn FnMut(usize, &[f64]));

    /// Every cell's total, row by row, with infinity for those above `limit`. This uses them up.
    fn take_all(&mut self, limit: f64, effort: Effort) -> Result<Buffer<f64>>;

    /// See [`Tracer::trace`].
    fn trace(&self, tracer: &Tracer, end: Cell) -> Vec<Cell> {
        tracer.trace(end, |cell| self.total(cell))
    }
}

impl<'a> Flood<'a> {
    /// A flood from `sources` over everything that they reach.
    pub fn new(terrain: &'a Terrain<'a>, sources: &'a [Cell], effort: Effort<'a>) -> Self {
        Self {
            terrain,
            travel: Travel::From,
            sources,
            offsets: &[],
            goals: &[],
            limit: f64::INFINITY,
            effort,
        }
    }

    /// Searches, and lends the totals to `read`.
    pub fn run<R>(&self, read: impl FnOnce(&mut dyn Totals) -> Result<R>) -> Result<R> {
        read(&mut queue::search(self)?)
    }

    pub(super) fn seeds(&self) -> impl Iterator<Item = (Cell, f64)> {
        let offsets = self.offsets.iter().copied().chain(std::iter::repeat(0.0));
        self.sources.iter().copied().zip(offsets)
    }
}
