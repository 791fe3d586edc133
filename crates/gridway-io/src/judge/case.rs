//! One case, as a question to the engine.

use std::io::Write;

use gridway::{Cell, Grid, Hazard, Query};

use super::Result;
use crate::draw::{Scene, Symbols, TextStyle};

pub(super) struct Case {
    pub grid: Grid,
    pub cast: Cast,
}

/// Who stands where.
pub(super) enum Cast {
    Rescue { friends: Vec<Cell>, angel: Option<Cell> },
    SafePath { start: Cell, finish: Cell, monsters: Hazard },
}

impl Case {
    pub fn answer(&self) -> Result<Option<u64>> {
        let Some((query, starts, goals)) = self.question() else { return Ok(None) };
        Ok(query.route_cost(starts, goals)?.map(|cost| cost as u64))
    }

    /// Writes the map with its route and deadly zone, then an empty line.
    pub fn draw(&self, out: &mut Vec<u8>, style: TextStyle) -> Result<()> {
        let route = match self.question().map(|(query, starts, goals)| query.route(starts, goals)) {
            None | Some(Err(gridway::Error::NoRoute(_))) => None,
            Some(route) => Some(route?),
        };
        let (starts, goals, hazards) = self.parts();
        let zones = self.grid.query().avoid(hazards).threads(1).zones()?;
        let (start, goal) = match self.cast {
            Cast::Rescue { .. } => ('r', 'a'),
            Cast::SafePath { .. } => ('S', 'F'),
        };
        Scene::new(&self.grid)
            .route(route.as_ref())
            .zones(&zones)
            .starts(starts)
            .goals(goals)
            .dangers(hazards.first().map_or(&[], |monsters| &monsters.cells))
            .symbols(Symbols { start, goal, danger: 'M' })
            .lettering(&|cell| (self.grid.cost(cell) == 2.0).then_some('x'))
            .write_text(&mut *out, style)?;
        Ok(writeln!(out)?)
    }

    /// The query with its starts and goals, unless one of the two is missing.
    fn question(&self) -> Option<(Query<'_>, &[Cell], &[Cell])> {
        let (starts, goals, hazards) = self.parts();
        // The cores are shared out by case.
        let query = self.grid.query().avoid(hazards).threads(1);
        (!starts.is_empty() && !goals.is_empty()).then_some((query, starts, goals))
    }

    fn parts(&self) -> (&[Cell], &[Cell], &[Hazard]) {
        use std::slice::from_ref as one;
        match &self.cast {
            Cast::Rescue { friends, angel } => (friends, angel.as_slice(), &[]),
            Cast::SafePath { start, finish, monsters } => (
                one(start),
                one(finish),
                if monsters.cells.is_empty() { &[] } else { one(monsters) },
            ),
        }
    }
}
