//! An index for many routes on one map whose open cells all cost the same.
//!
//! A shortest route turns only at the corners of walls, so preparing works on those:
//!
//! 1. [`exits`] finds the corners, and [`corners`] links those that see each other.
//! 2. [`contraction`] takes them out one by one, the least important first, and keeps all
//!    distances by [`shortcuts`]. That gives a contraction [`hierarchy`]. The corners left in, a
//!    few for each row of the grid, are its *summit*.
//! 3. A [`table`] holds the shortest route between any two corners of the summit.
//! 4. [`jump_points`] lists for each cell the corners by which routes leave it, and [`runs`] tells
//!    whether two cells need no corner at all.
//!
//! A [`search`] then [`climb`]s from the jump points of both ends to the summit, and looks up the
//! best way across. The [`pen`] turns the corners that it passed into waypoints.
//!
//! All of it stays within a [`budget`]. If that runs out first, the summit is too large for a
//! table, and each query searches it instead.

mod budget;
mod climb;
mod contraction;
mod corners;
mod exits;
mod geometry;
mod graph;
mod hierarchy;
mod index;
mod jump_points;
mod pen;
mod runs;
mod search;
mod shortcuts;
mod table;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use budget::Budget;
use index::Crossing;
pub(crate) use index::Index;

use crate::terrain::Terrain;
use crate::{Cell, Error, Grid, Query, Result, Route};

/// A snapshot of a grid with an index that makes routes much faster.
///
/// Routes are as exact as the grid's own, though another may be chosen among equal ones. The index
/// serves grids whose open cells all cost the same, of up to 2^26 cells and 65536 a side. On other
/// grids, and with hazards, the ordinary search answers. Later edits of the grid do not show here.
///
/// ```
/// use gridway::{Cell, Grid};
///
/// let mut grid = Grid::from_walls(3, 2, &[false, true, false, false, false, false])?;
/// let prepared = grid.prepare()?;
/// grid.set(Cell::new(1, 0), 1.0)?;
///
/// let (start, goal) = (Cell::new(0, 0), Cell::new(2, 0));
/// assert_eq!(prepared.route(start, goal)?.cost(), 4.0);
/// assert_eq!(grid.route(start, goal)?.cost(), 2.0);
/// # Ok::<(), gridway::Error>(())
/// ```
#[derive(Clone)]
pub struct Prepared {
    grid: Grid,
    index: Option<Arc<Index>>,
}

impl Grid {
    /// Builds an index for many routes on the grid as it is now.
    ///
    /// That takes at most a few microseconds and about 240 bytes for each cell.
    pub fn prepare(&self) -> Result<Prepared> {
        self.query().prepare()
    }
}

impl Query<'_> {
    /// Like [`Grid::prepare`], but reports to this query's [`Watcher`](crate::Watcher).
    pub fn prepare(&self) -> Result<Prepared> {
        let budget = Budget::new(self.grid.shape().cells(), self.effort);
        let index = Index::new(&Terrain::new(self.grid, None), &budget)?;
        Ok(Prepared { grid: self.grid.clone(), index: index.map(Arc::new) })
    }
}

impl Prepared {
    /// Like [`Grid::query`], using the index where it helps.
    pub fn query(&self) -> Query<'_> {
        Query::new(&self.grid, self.index.as_deref())
    }

    /// Like [`Grid::route`], using the index where it helps.
    pub fn route(&self, start: Cell, goal: Cell) -> Result<Route> {
        self.query().route(&[start], &[goal])
    }

    /// The memory that the index takes; 0 if the grid is one that no index helps.
    pub fn index_bytes(&self) -> usize {
        self.index.as_deref().map_or(0, Index::bytes)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = match self.index.as_deref().map(|index| &index.crossing) {
            Some(Crossing::Table(_)) => "full",
            Some(Crossing::Search { .. }) => "partial",
            None => "none",
        };
        f.debug_struct("Prepared")
            .field("grid", &self.grid)
            .field("index", &index)
            .field("index_bytes", &self.index_bytes())
            .finish()
    }
}

impl Deref for Prepared {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        &self.grid
    }
}

/// Makes room for `more` items, or fails without aborting.
#[inline]
fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more {
        return Ok(());
    }
    // Doubling would leave too much of the memory budget unused.
    let more = more.max(items.len() / 4 + 2);
    items.try_reserve_exact(more).map_err(|_| Error::OutOfMemory { bytes: more * size_of::<T>() })
}

/// Like `collect`, but running out of memory is an error.
fn try_collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reserve(&mut all, items.size_hint().0)?;
    for item in items {
        reserve(&mut all, 1)?;
        all.push(item);
    }
    Ok(all)
}
