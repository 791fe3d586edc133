//! A question to a grid: its settings, its endpoints, and the reason when it has no answer.

mod batch;
mod closest;
mod endpoints;
mod fields;
mod routes;
mod safest;
mod snap;

use std::sync::Arc;

pub use safest::SafestRoute;

use crate::effort::Effort;
use crate::numbers::{check, with_slack};
use crate::prepared::Index;
use crate::terrain::Terrain;
use crate::{Grid, Hazard, Result, Watcher, Zones};

/// Settings for a question to a grid. Chain those that you need, then ask.
///
/// ```
/// use gridway::{Cell, Error, Grid, Reason};
///
/// let grid = Grid::from_costs(5, 1, &[1, 1, 9, 1, 1])?;
/// let (start, exits) = ([Cell::new(1, 0)], [Cell::new(3, 0), Cell::new(4, 0)]);
/// assert_eq!(grid.query().route(&start, &exits)?.goal(), exits[0]);
///
/// let Err(Error::NoRoute(why)) = grid.query().max_cost(9.0).route(&start, &exits) else { panic!() };
/// assert_eq!(why.reason, Reason::OverBudget);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) effort: Effort<'a>,
    index: Option<&'a Index>,
    hazards: &'a [Hazard],
    max_cost: Option<f64>,
    snap: Option<f64>,
    closest: bool,
}

impl<'a> Query<'a> {
    pub(crate) fn new(grid: &'a Grid, index: Option<&'a Index>) -> Self {
        Self {
            grid,
            index,
            effort: Effort::default(),
            hazards: &[],
            max_cost: None,
            snap: None,
            closest: false,
        }
    }

    /// Keeps out of the hazards' zones, or pays their penalties, which add up.
    pub fn avoid(self, hazards: &'a [Hazard]) -> Self {
        Self { hazards, ..self }
    }

    /// Gives up beyond this cost, which is itself allowed.
    pub fn max_cost(self, max_cost: impl Into<Option<f64>>) -> Self {
        Self { max_cost: max_cost.into(), ..self }
    }

    /// First moves each unusable endpoint to the nearest usable cell within `radius` map units.
    pub fn snap(self, radius: impl Into<Option<f64>>) -> Self {
        Self { snap: radius.into(), ..self }
    }

    /// Lets a route whose goals cannot be reached end at the reachable cell nearest to one in a
    /// straight line, the cheaper on a tie.
    pub fn closest(self, closest: bool) -> Self {
        Self { closest, ..self }
    }

    /// Uses at most this many threads, instead of one for each core. Answers do not depend on it.
    pub fn threads(mut self, threads: impl Into<Option<usize>>) -> Self {
        self.effort.threads = threads.into();
        self
    }

    /// Reports the progress of long work to `watcher`, which may stop it.
    pub fn watch(mut self, watcher: &'a Watcher<'a>) -> Self {
        self.effort.watcher = Some(watcher);
        self
    }

    /// The zones of this query's hazards, to draw or inspect.
    pub fn zones(&self) -> Result<Zones> {
        Zones::new(self.grid, self.hazards, self.effort)
    }

    fn terrain(&self) -> Result<Terrain<'a>> {
        let zones = if self.hazards.is_empty() { None } else { Some(Arc::new(self.zones()?)) };
        Ok(Terrain::new(self.grid, zones))
    }

    /// The largest total that fits the budget.
    fn limit(&self) -> Result<f64> {
        let max_cost = self.max_cost.unwrap_or(f64::INFINITY);
        check("max cost", max_cost, max_cost > f64::NEG_INFINITY, "a number").map(with_slack)
    }
}
