//! Builds the index within its budget, and decides which trips it serves.

use super::budget::Budget;
use super::contraction::{Outcome, contract};
use super::corners::{link_corners, number_cells};
use super::exits::Exits;
use super::geometry::{FAR, Length, Point, Scale};
use super::graph::Node;
use super::hierarchy::Hierarchy;
use super::jump_points::JumpPoints;
use super::pen::Pen;
use super::runs::Runs;
use super::search::shortest;
use super::table::Table;
use super::{reserve, try_collect};
use crate::cell::Shape;
use crate::solver::Trip;
use crate::terrain::Terrain;
use crate::{Cell, Moves, Result};

/// The largest grid to index. It keeps every length below [`FAR`].
const MAX_CELLS: usize = 1 << 26;

/// All that is known in advance of the routes on one grid.
pub(crate) struct Index {
    pub(super) moves: Moves,
    pub(super) scale: Scale,
    /// The runs to walls.
    pub(super) runs: Runs,
    pub(super) jump_points: JumpPoints,
    pub(super) hierarchy: Hierarchy,
    pub(super) crossing: Crossing,
    shape: Shape,
}

/// How routes cross the summit.
pub(super) enum Crossing {
    Table(Table),
    /// It is too large for a table. Its corners are connected if their regions are equal.
    Search {
        regions: Vec<Node>,
    },
}

impl Index {
    /// The index, or `None` for a terrain that none would help.
    pub(super) fn new(terrain: &Terrain, budget: &Budget) -> Result<Option<Self>> {
        let (shape, moves) = (terrain.shape, terrain.moves);
        let suits = terrain.summary.uniform().is_some()
            && shape.cells() <= MAX_CELLS
            && shape.width.max(shape.height) <= Point::MAX_SIDE;
        let Some(scale) = Scale::new(moves).filter(|_| suits) else { return Ok(None) };

        let exits = Exits::new(terrain, budget)?;
        let Some(mut graph) = link_corners(&exits, scale)? else { return Ok(None) };
        let Outcome { levels, summit, fits_table } = contract(&mut graph, scale, budget)?;
        if !fits_table && summit > budget.searched_summit {
            return Ok(None);
        }
        let hierarchy = Hierarchy::new(graph, &levels)?;
        let points = hierarchy.corners.iter().map(|corner| corner.point);
        let jump_points = JumpPoints::new(&exits, &number_cells(&exits, points)?)?;
        let runs = Runs::until(&exits, |_| false)?;
        let mut pen =
            Pen { runs: &runs, has_diagonals: moves.has_diagonals(), drawn: &mut Vec::new() };
        let table = if fits_table { Table::new(&hierarchy, &mut pen, budget)? } else { None };
        let crossing = match table {
            Some(table) => Crossing::Table(table),
            None => Crossing::Search { regions: regions(&hierarchy)? },
        };
        Ok(Some(Self { moves, scale, runs, jump_points, hierarchy, crossing, shape }))
    }

    /// The trip's cost if there is a route within its limit, with `points` filled as the solver
    /// needs. The outer `None` leaves the trip to the ordinary search.
    pub fn solve(&self, trip: &Trip, points: Option<&mut Vec<Cell>>) -> Option<Option<f64>> {
        let Trip { terrain, starts, goals, .. } = *trip;
        if terrain.zones.is_some() || terrain.moves != self.moves {
            return None;
        }
        let step_cost = terrain.summary.uniform()? * terrain.cell_size;
        let length = match (starts, goals) {
            (&[start], &[goal]) => {
                shortest(self, [Point::of(start), Point::of(goal)], FAR, points).ok()?
            }
            _ => self.shortest_of_many(starts, goals, points)?,
        };
        let cost = self.scale.cells(length) * step_cost;
        Some((length < FAR && cost <= trip.limit).then_some(cost))
    }

    /// Tries pairs of ends, the nearest on open ground first, until none can be shorter.
    ///
    /// It gives up where a flood, which gains from many ends, would be faster.
    fn shortest_of_many(
        &self,
        starts: &[Cell],
        goals: &[Cell],
        points: Option<&mut Vec<Cell>>,
    ) -> Option<Length> {
        let most_searches = 16 + self.shape.cells() / 4096;
        if starts.len().saturating_mul(goals.len()) > 16 * most_searches {
            return None;
        }
        let pairs = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| [start, goal]));
        let least = |&[start, goal]: &[Point; 2]| self.scale.between(start, goal);
        let mut pairs = try_collect(pairs.map(|ends| ends.map(Point::of))).ok()?;
        let nearest =
            pairs.swap_remove((0..pairs.len()).min_by_key(|&place| least(&pairs[place]))?);
        let mut drawn = points.as_ref().map(|_| Vec::new());
        let mut length = shortest(self, nearest, FAR, drawn.as_mut()).ok()?;
        pairs.retain(|ends| least(ends) < length);
        if pairs.len() > most_searches {
            return None;
        }
        pairs.sort_by_key(least);
        for ends in pairs {
            length = shortest(self, ends, length, drawn.as_mut()).ok()?;
        }
        if let (Some(points), Some(drawn)) = (points, drawn) {
            *points = drawn;
        }
        Some(length)
    }

    pub(super) fn bytes(&self) -> usize {
        let crossing = match &self.crossing {
            Crossing::Table(table) => table.bytes(),
            Crossing::Search { regions } => size_of_val(&**regions),
        };
        self.runs.bytes() + self.jump_points.bytes() + self.hierarchy.bytes() + crossing
    }
}

/// For each corner on the summit, the first one that is connected to it.
fn regions(hierarchy: &Hierarchy) -> Result<Vec<Node>> {
    let first = hierarchy.summit.start;
    let mut regions = try_collect(hierarchy.summit.clone().map(|_| Node::MAX))?;
    let mut waiting = Vec::new();
    for seed in hierarchy.summit.clone() {
        waiting.push(seed);
        while let Some(node) = waiting.pop() {
            let region = &mut regions[(node - first) as usize];
            if *region == Node::MAX {
                *region = seed;
                reserve(&mut waiting, hierarchy.links(node).len())?;
                waiting.extend(hierarchy.links(node).iter().map(|link| link.to));
            }
        }
    }
    Ok(regions)
}
