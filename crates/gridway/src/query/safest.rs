//! The route that keeps furthest from danger.

use std::sync::Arc;

use super::Query;
use crate::solver::Trip;
use crate::terrain::Terrain;
use crate::zones::{Danger, Level, Region};
use crate::{Cell, Metric, Result, Route};

/// A route that keeps as far from danger as any can.
#[derive(Clone, Debug, PartialEq)]
pub struct SafestRoute {
    /// The cheapest route with this margin.
    pub route: Route,
    /// The least distance from any of its cells to a danger, in map units. It may be infinite.
    pub margin: f64,
}

impl Query<'_> {
    /// The route whose nearest approach to `dangers` is furthest, and the cheapest of those.
    ///
    /// Cells nearer than the margin count as a forbidden zone, for the corner rule too. The
    /// query's own hazards and budget hold as well. `metric` has the same default as a hazard's.
    ///
    /// ```
    /// use gridway::{Cell, Grid};
    ///
    /// let room = Grid::from_walls(9, 4, &[false; 36])?;
    /// let (start, goal, monster) = (Cell::new(0, 0), Cell::new(8, 0), Cell::new(4, 0));
    /// let safest = room.query().safest_route(&[start], &[goal], &[monster], None)?;
    /// assert_eq!((safest.margin, safest.route.cost()), (3.0, 14.0));
    /// # Ok::<(), gridway::Error>(())
    /// ```
    pub fn safest_route(
        &self,
        starts: &[Cell],
        goals: &[Cell],
        dangers: &[Cell],
        metric: Option<Metric>,
    ) -> Result<SafestRoute> {
        let danger = Danger::new(self.grid, dangers, metric, f64::INFINITY)?;
        let solve = |trip: &Trip| {
            let is_possible = |trip: &Trip| Ok(trip.cost()?.is_some());
            if !is_possible(trip)? {
                return Ok(None);
            }
            let blocks = |level| {
                avoiding(trip, Danger { level, ..danger }, is_possible).map(|possible| !possible)
            };
            let least = least_level(danger.level, blocks)?;
            let route = match least.map_or(Some(danger.level), |level| level.checked_sub(1)) {
                Some(level) => avoiding(trip, Danger { level, ..danger }, |trip| trip.route())?,
                None => trip.route()?,
            };
            let cells = least.map_or(f64::INFINITY, |level| Danger { level, ..danger }.distance());
            Ok(route.map(|route| SafestRoute { route, margin: cells * self.grid.cell_size() }))
        };
        self.answer_or_reason(starts, goals, solve)
    }
}

/// Solves the trip with the zone of `danger` forbidden too. Without usable ends the answer is the default.
fn avoiding<T: Default>(
    trip: &Trip,
    danger: Danger,
    solve: impl Fn(&Trip) -> Result<T>,
) -> Result<T> {
    let mut zones = trip.terrain.zones.as_deref().cloned().unwrap_or_default();
    zones.forbid(trip.terrain.shape, &Region::zone(trip.grid, &[danger], trip.effort)?)?;
    let terrain = &Terrain::new(trip.grid, Some(Arc::new(zones)));
    let open = |cells: &[Cell]| -> Vec<_> {
        cells.iter().copied().filter(|&cell| terrain.is_open(cell)).collect()
    };
    let (starts, goals) = (&open(trip.starts), &open(trip.goals));
    if starts.is_empty() || goals.is_empty() {
        return Ok(T::default());
    }
    solve(&Trip { terrain, starts, goals, ..*trip })
}

/// The least level up to `most` that `blocks`, given that all above it do too.
fn least_level(
    most: Level,
    mut blocks: impl FnMut(Level) -> Result<bool>,
) -> Result<Option<Level>> {
    // Small zones are quicker to find, so the search starts with those.
    let (mut low, mut high) = (0, 0);
    while !blocks(high)? {
        if high == most {
            return Ok(None);
        }
        (low, high) = (high + 1, high.saturating_mul(4).saturating_add(3).min(most));
    }
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if blocks(middle)? { (low, middle) } else { (middle + 1, high) };
    }
    Ok(Some(high))
}
