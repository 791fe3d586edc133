//! An index for many routes on one map.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::solver::Trip;
use crate::{Cell, Grid, Query, Result, Route};

/// A snapshot of a grid with an index that makes routes much faster.
#[derive(Clone)]
pub struct Prepared {
    grid: Grid,
    index: Option<Arc<Index>>,
}

pub(crate) struct Index {}

impl Index {
    /// The trip's cost if there is a route within its limit, with `points` filled as the solver
    /// needs. The outer `None` leaves the trip to the ordinary search.
    pub fn solve(&self, _trip: &Trip, _points: Option<&mut Vec<Cell>>) -> Option<Option<f64>> {
        None
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Grid {
    /// Builds an index for many routes on the grid as it is now.
    pub fn prepare(&self) -> Result<Prepared> {
        self.query().prepare()
    }
}

impl Query<'_> {
    /// Like [`Grid::prepare`], with this query's threads and [`Watcher`](crate::Watcher).
    pub fn prepare(&self) -> Result<Prepared> {
        Ok(Prepared { grid: self.grid.clone(), index: None })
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
        f.debug_struct("Prepared")
            .field("grid", &self.grid)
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
