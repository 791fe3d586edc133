//! Checks starts and goals, and snaps them to usable cells.

use std::borrow::Cow;

use super::Query;
use super::snap::snap;
use crate::numbers::check;
use crate::terrain::Terrain;
use crate::{Cell, Error, Reason, Result};

/// Which end of a route some cells are.
#[derive(Clone, Copy)]
pub(super) enum End {
    Start,
    Goal,
}

impl Query<'_> {
    /// Refuses an empty list of `what`, or cells outside the grid, and snaps the others if asked.
    pub(super) fn place<'c>(
        &self,
        terrain: &Terrain,
        cells: &'c [Cell],
        what: &'static str,
    ) -> Result<Cow<'c, [Cell]>> {
        if cells.is_empty() {
            return Err(Error::Empty(what));
        }
        cells.iter().try_for_each(|&cell| self.grid.shape().check(cell))?;
        let Some(radius) = self.snap else { return Ok(Cow::Borrowed(cells)) };
        check("the snap radius", radius, radius >= 0.0, "0 or more")?;
        snap(terrain, cells, radius, self.effort)
    }

    /// Fails if any of `cells` is a wall.
    pub(super) fn refuse_walls(&self, cells: &[Cell], end: End) -> Result<()> {
        match (cells.iter().find(|&&cell| self.grid.is_wall(cell)), end) {
            (Some(&wall), End::Start) => Err(Reason::StartBlocked.at(wall)),
            (Some(&wall), End::Goal) => Err(Reason::GoalBlocked.at(wall)),
            (None, _) => Ok(()),
        }
    }
}

/// Those of `cells`, which are no walls, that are outside forbidden zones. Fails if none is.
pub(super) fn usable<'c>(
    terrain: &Terrain,
    cells: &'c [Cell],
    end: End,
) -> Result<Cow<'c, [Cell]>> {
    if terrain.zones.is_none() {
        return Ok(Cow::Borrowed(cells));
    }
    let open: Vec<_> = cells.iter().copied().filter(|&cell| terrain.is_open(cell)).collect();
    match end {
        _ if !open.is_empty() => Ok(open.into()),
        End::Start => Err(Reason::StartInHazard.at(cells[0])),
        End::Goal => Err(Reason::GoalInHazard.at(cells[0])),
    }
}
