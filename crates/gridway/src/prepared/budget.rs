//! What preparing may spend, and how far it has got.

use std::cell::Cell;

use super::graph::Link;
use crate::Result;
use crate::effort::Effort;

/// Limits in proportion to the grid, which keep time and memory linear on any input.
///
/// They count work and never read a clock, so a grid always gets the same index.
pub(super) struct Budget<'a> {
    /// The most corners in the table.
    summit: usize,
    /// The most memory for the table's lengths and exits, and the links.
    bytes: usize,
    /// The most corners in a summit without a table. A flood of the grid is faster than a search of
    /// more.
    pub searched_summit: usize,
    /// The most links in the graph.
    pub links: usize,
    /// The most waypoints in the table.
    pub waypoints: usize,
    /// The most links to look at during contraction.
    pub work: usize,
    effort: Effort<'a>,
    done: Cell<f64>,
}

impl<'a> Budget<'a> {
    /// Allows about 240 bytes and a few microseconds for each cell.
    pub fn new(cells: usize, effort: Effort<'a>) -> Self {
        Self {
            summit: (3 * cells.isqrt()).min(4096),
            bytes: cells.saturating_mul(130),
            searched_summit: 4096 + cells / 64,
            links: 5 * cells,
            waypoints: 4 * cells,
            work: cells.saturating_mul(4500),
            effort,
            done: Cell::new(0.0),
        }
    }

    /// Whether a table for this many corners fits beside a graph of this many links.
    pub fn fits_table(&self, corners: usize, links: usize) -> bool {
        corners <= self.summit && 10 * corners * corners + links * size_of::<Link>() <= self.bytes
    }

    /// Tells the watcher the share done, and fails if it wants the work to stop.
    pub fn report(&self, done: f64) -> Result<()> {
        self.done.set(done);
        self.effort.report(done)
    }

    /// Reports again now and then, as `count` runs through steps of a few nanoseconds.
    #[inline]
    pub fn tick(&self, count: usize) -> Result<()> {
        if count.is_multiple_of(1 << 17) { self.report(self.done.get()) } else { Ok(()) }
    }
}
