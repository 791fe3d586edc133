//! The route that keeps furthest from danger.

use std::sync::Arc;

use super::Query;
use crate::solver::Trip;
use crate::terrain::Terrain;
use crate::zones::{Danger, Level, Mask, Region, Walk, whole};
use crate::{Buffer, Cell, Metric, Result, Route};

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
        self.answer_or_reason(starts, goals, |trip| safest(trip, danger))
    }
}

/// Homes in on the least distance whose zone blocks the trip, which is the margin.
fn safest(trip: &Trip, danger: Danger) -> Result<Option<SafestRoute>> {
    let zones = &mut ZoneFinder { trip, danger, steps: None };
    let least = if trip.limit.is_finite() {
        let cost = |trip: &Trip| trip.cost();
        least_level(danger.level, |level| Ok(avoiding(trip, &zones.at(level)?, cost)?.is_none()))?
    } else {
        let mut passage = Passage::new(trip)?;
        least_level(danger.level, |level| passage.is_blocked_by(&zones.at(level)?))?
    };
    let route = match least.map_or(Some(danger.level), |level| level.checked_sub(1)) {
        Some(level) => avoiding(trip, &zones.at(level)?, |trip| trip.route())?,
        None => trip.route()?,
    };
    let cells = least.map_or(f64::INFINITY, |level| danger.at(level).distance());
    Ok(route.map(|route| SafestRoute { route, margin: cells * trip.grid.cell_size() }))
}

/// Finds one danger's zone at any level.
struct ZoneFinder<'a> {
    trip: &'a Trip<'a>,
    danger: Danger<'a>,
    /// Every cell's steps from the danger, once those have been needed.
    steps: Option<Buffer<f64>>,
}

impl ZoneFinder<'_> {
    fn at(&mut self, level: Level) -> Result<Region> {
        let (Trip { grid, effort, .. }, dangers) = (*self.trip, [self.danger.at(level)]);
        // Long walks are worth doing just once.
        if self.danger.metric == Metric::Steps && level >= 64 {
            let walk = Walk::new(grid, &dangers, effort);
            if self.steps.is_none() {
                self.steps = walk.distances()?;
            }
            if let Some(steps) = &self.steps {
                return walk.zone_within(steps, level as f64);
            }
        }
        Region::zone(grid, &dangers, effort)
    }
}

/// Tells whether zones part a trip's starts from its goals, whatever the way costs.
struct Passage<'a> {
    trip: &'a Trip<'a>,
    open: Mask,
    goals: Mask,
    /// What was reached past the last zone that blocked. Later zones are smaller, so it stays in
    /// reach.
    known: Mask,
    free: Mask,
    reached: Mask,
}

impl<'a> Passage<'a> {
    fn new(trip: &'a Trip<'a>) -> Result<Self> {
        let area = whole(trip.terrain.shape);
        let blank = || Mask::new(area.clone());
        let (open, mut goals) =
            (Mask::of_terrain(trip.terrain, area.clone(), true, trip.effort)?, blank()?);
        goals.insert(trip.goals);
        Ok(Self { trip, open, goals, known: blank()?, free: blank()?, reached: blank()? })
    }

    fn is_blocked_by(&mut self, zone: &Region) -> Result<bool> {
        let Self { trip, open, goals, known, free, reached } = self;
        free.copy_from(open);
        free.remove(zone);
        if !trip.goals.iter().any(|&goal| free.contains(goal)) {
            return Ok(true);
        }
        reached.copy_from(known);
        reached.extend(
            trip.starts.iter().filter(|&&start| free.contains(start)).map(|&start| start.into()),
        );
        let arrives = reached.spread_over(free, goals, trip.terrain.moves, trip.effort)?;
        if !arrives {
            std::mem::swap(known, reached);
        }
        Ok(!arrives)
    }
}

/// Solves the trip with `zone` forbidden too.
fn avoiding<T>(
    trip: &Trip,
    zone: &Region,
    solve: impl Fn(&Trip) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let mut zones = trip.terrain.zones.as_deref().cloned().unwrap_or_default();
    zones.forbid(trip.terrain.shape, zone)?;
    let terrain = &Terrain::new(trip.grid, Some(Arc::new(zones)));
    let open = |cells: &[Cell]| -> Vec<_> {
        cells.iter().copied().filter(|&cell| terrain.is_open(cell)).collect()
    };
    let (starts, goals) = (&open(trip.starts), &open(trip.goals));
    if starts.is_empty() || goals.is_empty() {
        return Ok(None);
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
