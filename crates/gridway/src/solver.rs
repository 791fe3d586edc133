//! Picks the fastest exact method for a route.

use crate::effort::Effort;
use crate::prepared::Index;
use crate::search::flood::Flood;
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Cell, Grid, Result, Route, Travel};

/// A route to find, between open cells of `terrain`.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub grid: &'a Grid,
    /// Present on a prepared grid.
    pub index: Option<&'a Index>,
    /// The grid's own terrain, with or without zones.
    pub terrain: &'a Terrain<'a>,
    pub starts: &'a [Cell],
    pub goals: &'a [Cell],
    /// The largest cost to accept, slack included.
    pub limit: f64,
    pub effort: Effort<'a>,
}

impl Trip<'_> {
    /// The cost of the cheapest route, if one is within the limit.
    pub fn cost(&self) -> Result<Option<f64>> {
        self.solve(None)
    }

    /// The cheapest route, if one is within the limit.
    pub fn route(&self) -> Result<Option<Route>> {
        let mut points = Vec::new();
        let cost = self.solve(Some(&mut points))?;
        Ok(cost.map(|cost| {
            Route::through(points, cost, self.terrain.cell_size, self.terrain.moves.diagonal)
        }))
    }

    /// Whether any route exists, whatever it costs.
    pub fn is_possible(&self) -> Result<bool> {
        Ok(Self { limit: f64::INFINITY, ..*self }.cost()?.is_some())
    }

    /// Finds the cost, and fills `points` with the ends and at least the turns.
    fn solve(&self, mut points: Option<&mut Vec<Cell>>) -> Result<Option<f64>> {
        if let Some(answer) = self.index.and_then(|index| index.solve(self, points.as_deref_mut()))
        {
            return Ok(answer);
        }
        self.flood(points)
    }

    fn flood(&self, points: Option<&mut Vec<Cell>>) -> Result<Option<f64>> {
        let flood = Flood {
            goals: self.goals,
            limit: self.limit,
            ..Flood::new(self.terrain, self.starts, self.effort)
        };
        flood.run(|totals| {
            let reached = self.goals.iter().map(|&goal| (goal, totals.total(goal)));
            let nearest = reached.min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((goal, cost)) =
                nearest.filter(|&(_, cost)| cost.is_finite() && cost <= self.limit)
            else {
                return Ok(None);
            };
            if let Some(points) = points {
                // Only free cells share a start's total of 0, and a plateau can be large.
                let free = self.terrain.summary.least * self.terrain.cell_size < f64::MIN_POSITIVE;
                let starts: Option<rustc_hash::FxHashSet<Cell>> =
                    free.then(|| self.starts.iter().copied().collect());
                let is_source =
                    |cell, _| starts.as_ref().is_none_or(|starts| starts.contains(&cell));
                let prices = self.terrain.lenient_prices(Travel::From);
                let tracer = Tracer {
                    terrain: self.terrain,
                    prices,
                    is_source: &is_source,
                    largest_offset: 0.0,
                };
                *points = totals.trace(&tracer, goal);
                points.reverse();
            }
            Ok(Some(cost))
        })
    }
}
