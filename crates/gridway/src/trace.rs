//! The one back-trace: from the totals that a search left to the cells of a route.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::moves::Prices;

use crate::terrain::Terrain;
use crate::{Cell, Direction};

/// What a back-trace needs besides the totals.
pub(crate) struct Tracer<'a> {
    pub terrain: &'a Terrain<'a>,
    /// From [`Terrain::lenient_prices`].
    pub prices: Prices,
    /// Whether a cell is a source, and the given total is that source's own offset.
    pub is_source: &'a dyn Fn(Cell, f64) -> bool,
    /// No source has a larger offset.
    pub largest_offset: f64,
}

impl Tracer<'_> {
    /// The cells from `end`, which must have been reached, back to a source. Cells in mid-leg may
    /// be left out.
    ///
    /// Among equal steps it keeps its heading, and then takes the first in [`Direction::ALL`].
    #[inline]
    pub fn trace(&self, end: Cell, total: impl Fn(Cell) -> f64) -> Vec<Cell> {
        self.trace_with(end, total, |cell, heading, _| (cell, heading))
    }

    /// The same, with `skip` to pass through cells that offer no choice. Given a cell and the
    /// heading into it, that adds the turns on the way, and returns the same for where it stops.
    #[inline]
    pub fn trace_with(
        &self,
        end: Cell,
        total: impl Fn(Cell) -> f64,
        skip: impl Fn(Cell, Direction, &mut Vec<Cell>) -> (Cell, Direction),
    ) -> Vec<Cell> {
        let mut points = Vec::with_capacity(16);
        let (mut cell, mut here, mut heading) = (end, total(end), None);
        while !self.is_end(cell, here) {
            if let Some(came_by) = heading {
                let (stop, came_by) = skip(cell, came_by, &mut points);
                if stop != cell {
                    (cell, here, heading) = (stop, total(stop), Some(came_by));
                    if self.is_end(cell, here) {
                        break;
                    }
                }
                if let Some((next, before)) = self.descend(cell, here, came_by, &total) {
                    (cell, here) = (next, before);
                    continue;
                }
            }
            points.push(cell);
            heading = self.way_down(cell, here, &total);
            match heading {
                Some(heading) => cell = cell.step(heading),
                None => {
                    let Some(exit) = self.cross_plateau(cell, here, &total, &mut points) else {
                        break;
                    };
                    cell = exit;
                }
            }
            here = total(cell);
        }
        points.push(cell);
        points
    }

    #[inline(always)]
    pub fn is_end(&self, cell: Cell, here: f64) -> bool {
        here <= self.largest_offset && (self.is_source)(cell, here)
    }

    /// The first direction that leads to a lower total by a cheapest step.
    #[inline(always)]
    pub fn way_down(
        &self,
        cell: Cell,
        here: f64,
        total: &impl Fn(Cell) -> f64,
    ) -> Option<Direction> {
        let mut directions = self.terrain.moves.directions().iter().copied();
        directions.find(|&direction| self.descend(cell, here, direction, total).is_some())
    }

    #[inline(always)]
    fn descend(
        &self,
        cell: Cell,
        here: f64,
        direction: Direction,
        total: &impl Fn(Cell) -> f64,
    ) -> Option<(Cell, f64)> {
        let next = cell.step(direction);
        let before = if self.terrain.shape.contains(next) { total(next) } else { f64::INFINITY };
        (before < here && self.leads_here(cell, here, direction, before)).then_some((next, before))
    }

    /// Whether the search can have come from the neighbour in `direction`, whose total is `before`.
    #[inline(always)]
    pub fn leads_here(&self, cell: Cell, here: f64, direction: Direction, before: f64) -> bool {
        let (terrain, diagonal) = (self.terrain, direction.is_diagonal());
        let left =
            if self.prices.leave[0] == 0.0 { 0.0 } else { terrain.cost(cell.step(direction)) };
        let price = self.prices.step(left, terrain.cost(cell), diagonal);
        before + price <= here
            && (!diagonal || terrain.moves.allows(cell, direction, |cell| terrain.is_open(cell)))
    }

    /// Crosses cells of equal total in the fewest steps, to a source or a cell with a way down.
    ///
    /// Such plateaus come from free cells, and from costs too small to change a large sum.
    #[cold]
    fn cross_plateau(
        &self,
        from: Cell,
        here: f64,
        total: &dyn Fn(Cell) -> f64,
        points: &mut Vec<Cell>,
    ) -> Option<Cell> {
        let mut steps = FxHashMap::from_iter([(from, 0u32)]);
        let mut waiting = VecDeque::from([from]);
        let directions = self.terrain.moves.directions();
        let exit = loop {
            let cell = waiting.pop_front()?;
            if self.is_end(cell, here) || self.way_down(cell, here, &total).is_some() {
                break cell;
            }
            for &direction in directions {
                let next = cell.step(direction);
                if self.terrain.shape.contains(next)
                    && !steps.contains_key(&next)
                    && total(next) == here
                    && self.leads_here(cell, here, direction, here)
                {
                    steps.insert(next, steps[&cell] + 1);
                    waiting.push_back(next);
                }
            }
        };
        let first = points.len();
        let (mut cell, mut heading) = (exit, directions[0]);
        for count in (1..steps[&exit]).rev() {
            heading =
                std::iter::once(heading).chain(directions.iter().copied()).find(|&direction| {
                    let next = cell.step(direction);
                    steps.get(&next) == Some(&count)
                        && self.leads_here(next, here, direction.opposite(), here)
                })?;
            cell = cell.step(heading);
            points.push(cell);
        }
        points[first..].reverse();
        Some(exit)
    }
}
