//! Single routes, and the reason when there is none.

use super::Query;
use super::closest::nearest_reachable;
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
        self.answer_or_reason(starts, goals, |trip| trip.route())
    }

    /// The cost of [`Query::route`], or `None` without a route. This skips finding its cells or the
    /// reason.
    pub fn route_cost(&self, starts: &[Cell], goals: &[Cell]) -> Result<Option<f64>> {
        self.answer(&self.terrain()?, starts, goals, |trip| trip.cost())
    }

    /// What `solve` makes of the trip, if there is a route.
    pub(super) fn answer<T>(
        &self,
        terrain: &Terrain,
        starts: &[Cell],
        goals: &[Cell],
        solve: impl Fn(&Trip) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match self.with_trip(terrain, starts, goals, solve, |_, _| Ok(None)) {
            Err(Error::NoRoute(_)) => Ok(None),
            other => other,
        }
    }

    /// What `solve` makes of the trip, or the reason that there is no route.
    pub(super) fn answer_or_reason<T>(
        &self,
        starts: &[Cell],
        goals: &[Cell],
        solve: impl Fn(&Trip) -> Result<Option<T>>,
    ) -> Result<T> {
        let explain = |usable: &Trip, asked: &Trip| Err(why_not(usable, asked)?.into());
        // With `closest`, only a budget below zero leaves no route.
        self.with_trip(&self.terrain()?, starts, goals, solve, explain)?
            .ok_or(Reason::OverBudget.into())
    }

    /// Checks the endpoints, and solves the trip between those that are usable. If that has no
    /// route, it tries the closest cells where asked to, and otherwise calls `give_up`.
    fn with_trip<T>(
        &self,
        terrain: &Terrain,
        starts: &[Cell],
        goals: &[Cell],
        solve: impl Fn(&Trip) -> Result<Option<T>>,
        give_up: impl FnOnce(&Trip, &Trip) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let limit = self.limit()?;
        let (placed, wanted) =
            (self.place(terrain, starts, "starts")?, self.place(terrain, goals, "goals")?);
        self.refuse_walls(&placed, End::Start)?;
        if !self.closest {
            self.refuse_walls(&wanted, End::Goal)?;
        }
        let starts = &usable(terrain, &placed, End::Start)?;
        let goals = &if self.closest {
            wanted.iter().copied().filter(|&goal| terrain.is_open(goal)).collect()
        } else {
            usable(terrain, &wanted, End::Goal)?
        };
        let (grid, index, effort) = (self.grid, self.index, self.effort);
        let trip = Trip { grid, index, terrain, starts, goals, limit, effort };
        let solve = |trip: &Trip| if trip.goals.is_empty() { Ok(None) } else { solve(trip) };
        match solve(&trip)? {
            None if self.closest => {
                solve(&Trip { goals: &nearest_reachable(&trip, &wanted)?, ..trip })
            }
            None => give_up(&trip, &Trip { starts: &placed, goals: &wanted, ..trip }),
            answer => Ok(answer),
        }
    }
}

/// Why `trip` has no route. `asked` also has the endpoints that are in forbidden zones.
fn why_not(trip: &Trip, asked: &Trip) -> Result<Reason> {
    if trip.limit.is_finite() && reaches_past_limit(trip)? {
        return Ok(Reason::OverBudget);
    }
    let forbids = trip.terrain.zones.as_ref().is_some_and(|zones| zones.forbid_any());
    let bare = Trip { terrain: &Terrain::new(trip.grid, None), ..*asked };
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
