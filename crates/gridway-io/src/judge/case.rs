//! Cases, as questions to the engine.

use std::io::Write;

use gridway::{Cell, Grid, GridBuilder, Hazard, Query, Zero};

use super::Result;
use crate::draw::{Scene, Symbols, TextStyle};

/// Cases that have been read and wait to be solved.
#[derive(Default)]
pub(super) struct Cases {
    pub list: Vec<(Costs, Cast)>,
    /// The costs of the small cases, one case after another.
    pub small: Vec<u8>,
    pub cells: usize,
}

pub(super) enum Costs {
    /// In [`Cases::small`]. The thread that solves it makes its grid, while another reads on.
    Small { width: usize, height: usize },
    /// Built as it was read, so that it is held only once.
    Large(Box<Grid>),
}

impl Cases {
    pub fn for_each(&mut self, mut visit: impl FnMut(Case) -> Result<()>) -> Result<()> {
        let mut small = &self.small[..];
        self.list.iter_mut().try_for_each(|(costs, cast)| match *costs {
            Costs::Large(ref grid) => visit(Case { grid, cast }),
            Costs::Small { width, height } => {
                let (mut builder, costs) = (new_grid(width, height)?, &small[..width * height]);
                builder.push(costs)?;
                small = &small[costs.len()..];
                visit(Case { grid: &builder.finish()?, cast })
            }
        })
    }
}

/// Starts a grid whose walls arrive as 0.
#[inline]
pub(super) fn new_grid(width: usize, height: usize) -> gridway::Result<GridBuilder> {
    Ok(GridBuilder::new(width, height)?.zero(Some(Zero::Wall)))
}

pub(super) struct Case<'a> {
    grid: &'a Grid,
    cast: &'a mut Cast,
}

/// Who stands where.
pub(super) enum Cast {
    Rescue { friends: Vec<Cell>, angel: Option<Cell> },
    SafePath { start: Cell, finish: Cell, monsters: Hazard },
}

impl Cast {
    /// Swaps everyone's row and column.
    fn transpose(&mut self) {
        let swap = |cell: &mut Cell| *cell = Cell::new(cell.y, cell.x);
        match self {
            Self::Rescue { friends, angel } => friends.iter_mut().chain(angel).for_each(swap),
            Self::SafePath { start, finish, monsters } => {
                monsters.cells.iter_mut().chain([start, finish]).for_each(swap)
            }
        }
    }
}

impl Case<'_> {
    pub fn answer(&mut self) -> Result<Option<u64>> {
        let (width, height) = (self.grid.width(), self.grid.height());
        if self.parts().2.is_empty() || width >= 32 || height < 1024 {
            return self.solve();
        }
        // A zone takes whole words for each row, so an upright strip needs far less memory lying
        // down.
        let mut lying = GridBuilder::new(height, width)?;
        for x in 0..width {
            lying.push_walls(&Vec::from_iter(
                (0..height).map(|y| self.grid.is_wall(Cell::new(x, y))),
            ))?;
        }
        let grid = &lying.finish()?;
        self.cast.transpose();
        let answer = Case { grid, cast: self.cast }.solve();
        self.cast.transpose();
        answer
    }

    fn solve(&self) -> Result<Option<u64>> {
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
        let (start, goal) = match *self.cast {
            Cast::Rescue { .. } => ('r', 'a'),
            Cast::SafePath { .. } => ('S', 'F'),
        };
        Scene::new(self.grid)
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
        match &*self.cast {
            Cast::Rescue { friends, angel } => (friends, angel.as_slice(), &[]),
            Cast::SafePath { start, finish, monsters } => (
                one(start),
                one(finish),
                if monsters.cells.is_empty() { &[] } else { one(monsters) },
            ),
        }
    }
}
