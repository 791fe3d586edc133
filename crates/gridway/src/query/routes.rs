//! Single routes, and the reason when there is none.

use super::Query;
use super::endpoints::{End, usable};
use crate::search::flood::Flood;
use crate::solver::Trip;
use crate::terrain::Terrain;
use crate::{Cell, Error, Reason, Result, Route};

impl Query<'_> {
    /// The cheapest route from any of `starts` to any of `goals`.
    ///
    /// Among equal routes it prefers to go straight. Without one, the error is
    /// [`Error::NoRoute`] with the first [`Reason`] that applies.
    pub fn route(&self, starts: &[Cell], goals: &[Cell]) -> Result<Route> {
        if self.closest {
            todo!()
        }
        self.with_trip(&self.terrain()?, starts, goals, |trip| {
            trip.route()?.map_or_else(|| Err(why_not(trip)?.into()), Ok)
        })
    }

    /// The cost of [`Query::route`], or `None` without a route. This skips finding its cells or the reason.
    pub fn route_cost(&self, starts: &[Cell], goals: &[Cell]) -> Result<Option<f64>> {
        or_none(self.with_trip(&self.terrain()?, starts, goals, |trip| trip.cost()))
    }

    /// Checks the endpoints, and gives `solve` the trip between those that are usable.
    pub(super) fn with_trip<T>(
        &self,
        terrain: &Terrain,
        starts: &[Cell],
        goals: &[Cell],
        solve: impl FnOnce(&Trip) -> Result<T>,
    ) -> Result<T> {
        let limit = self.limit()?;
        let (starts, goals) =
            (self.place(terrain, starts, "starts")?, self.place(terrain, goals, "goals")?);
        self.refuse_walls(&starts, End::Start)?;
        self.refuse_walls(&goals, End::Goal)?;
        let (starts, goals) =
            (&usable(terrain, &starts, End::Start)?, &usable(terrain, &goals, End::Goal)?);
        solve(&Trip {
            grid: self.grid,
            index: self.index,
            terrain,
            starts,
            goals,
            limit,
            effort: self.effort,
        })
    }
}

/// Turns the lack of a route from an error into an answer.
pub(super) fn or_none<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(Error::NoRoute(_)) => Ok(None),
        other => other,
    }
}

fn why_not(trip: &Trip) -> Result<Reason> {
    if trip.limit.is_finite() && reaches_past_limit(trip)? {
        return Ok(Reason::OverBudget);
    }
    let forbids = trip.terrain.zones.as_ref().is_some_and(|zones| zones.forbid_any());
    let bare = Trip { terrain: &Terrain::new(trip.grid, None), ..*trip };
    Ok(if forbids && bare.is_possible()? { Reason::HazardsBlock } else { Reason::WalledOff })
}

fn reaches_past_limit(trip: &Trip) -> Result<bool> {
    let flood = Flood { limit: trip.limit, ..Flood::new(trip.terrain, trip.starts, trip.effort) };
    flood.run(|totals| {
        let mut found = false;
        totals.for_each_run(&mut |_, run| {
            found |= run.iter().any(|&total| total > trip.limit && total.is_finite())
        });
        Ok(found)
    })
}
