//! The engine's grid as Python threads share it.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridway::{Grid, Prepared, Query};

#[derive(Clone)]
pub enum Map {
    Plain(Grid),
    Prepared(Prepared),
}

impl Map {
    pub fn query(&self) -> Query<'_> {
        match self {
            Self::Plain(grid) => grid.query(),
            Self::Prepared(prepared) => prepared.query(),
        }
    }
}

impl Deref for Map {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        match self {
            Self::Plain(grid) => grid,
            Self::Prepared(prepared) => prepared,
        }
    }
}

/// A map that searches take snapshots of, so that an edit neither waits for them nor disturbs them.
///
/// The lock is only ever held together with the GIL, so a `fork` never finds it taken.
pub struct SharedMap(Mutex<Arc<Map>>);

impl SharedMap {
    pub fn new(map: Map) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Arc::new(map))))
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Map>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshot(&self) -> Arc<Map> {
        self.lock().clone()
    }

    /// Edits a plain grid, in place unless a snapshot is alive.
    pub fn edit(&self, edit: impl FnOnce(&mut Grid) -> gridway::Result<()>) -> gridway::Result<()> {
        match Arc::make_mut(&mut self.lock()) {
            Map::Plain(grid) => edit(grid),
            Map::Prepared(_) => unreachable!("a prepared grid has no method that edits"),
        }
    }
}
