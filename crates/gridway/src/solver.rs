//! Picks the fastest exact method for a route.

use crate::costs::Number;
use crate::effort::Effort;
use crate::prepared::Index;
use crate::search::Ending;
use crate::search::flood::Flood;
use crate::search::jump::Jumps;
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Cell, Grid, Moves, Result, Route, Travel};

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
        let forbids = self.terrain.zones.as_ref().is_some_and(|zones| zones.forbid_any());
        if !forbids && self.grid.wall_count() == 0 {
            return Ok(true);
        }
        if !forbids && let Some(regions) = self.grid.caches.regions() {
            return Ok(regions.connect(self.starts, self.goals));
        }
        let mut terrain = self.terrain.clone().counting_steps();
        if !terrain.moves.diagonals_connect() {
            terrain.moves = Moves::FOUR;
        }
        Ok(Trip { terrain: &terrain, limit: f64::INFINITY, ..*self }.search(None)?.is_some())
    }

    /// Finds the cost, and fills `points` with the ends and at least the turns.
    fn solve(&self, mut points: Option<&mut Vec<Cell>>) -> Result<Option<f64>> {
        match self.index.and_then(|index| index.solve(self, points.as_deref_mut())) {
            Some(answer) => Ok(answer),
            None => self.search(points),
        }
    }

    /// Solves the trip without an index. Which kernel finds a route depends only on the trip.
    fn search(&self, mut points: Option<&mut Vec<Cell>>) -> Result<Option<f64>> {
        let caches = &self.grid.caches;
        if caches.regions().is_some_and(|regions| !regions.connect(self.starts, self.goals)) {
            return Ok(None);
        }
        let ending = match self.jump(points.as_deref_mut())? {
            Some(ending) => ending,
            None => self.flood(points)?,
        };
        match ending {
            Ending::Found(cost) => Ok((cost <= self.limit).then_some(cost)),
            Ending::NoRoute { area } if self.limit == f64::INFINITY => {
                caches.searched_in_vain(self.grid, area, self.effort).map(|()| None)
            }
            Ending::NoRoute { .. } => Ok(None),
        }
    }

    /// Jumps from corner to corner, if all cells cost the same and that is faster than a flood.
    fn jump(&self, points: Option<&mut Vec<Cell>>) -> Result<Option<Ending>> {
        let Self { terrain, starts, goals, limit, effort, .. } = *self;
        let price = terrain.summary.uniform().map(|cost| cost * terrain.cell_size);
        let Some(price) = price.filter(|price| price.is_normal()) else { return Ok(None) };
        if let (&[start], &[goal]) = (starts, goals)
            && let Some(steps) = steps_along_lane(terrain, start, goal)
        {
            points.into_iter().for_each(|points| points.extend([start, goal]));
            return Ok(Some(Ending::Found(steps as f64 * price)));
        }
        let jumps = Jumps { terrain, starts, goals, price, limit, effort };
        if !jumps.suit() {
            return Ok(None);
        }
        self.grid.caches.with_jumper(terrain.shape, |jumper| jumps.run(jumper, points))
    }

    fn flood(&self, points: Option<&mut Vec<Cell>>) -> Result<Ending> {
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
                return Ok(Ending::NoRoute { area: totals.area() });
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
            Ok(Ending::Found(cost))
        })
    }
}

/// The steps between two cells of a grid one cell wide or high, if nothing is in the way.
fn steps_along_lane(terrain: &Terrain, start: Cell, goal: Cell) -> Option<usize> {
    const CHUNK: usize = 1024;
    let shape = Some(terrain.shape).filter(|shape| shape.width.min(shape.height) == 1)?;
    let ends = [shape.index(start), shape.index(goal)];
    let (between, mut cells) = (ends[0].min(ends[1])..ends[0].max(ends[1]), [0u8; CHUNK]);
    let is_clear = between.clone().step_by(CHUNK).all(|first| {
        let cells = &mut cells[..CHUNK.min(between.end - first)];
        terrain.read_flat(first, cells);
        !cells.contains(&u8::FAR)
    });
    is_clear.then_some(between.len())
}
