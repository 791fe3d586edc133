//! Routes where every open cell costs the same, by jumping from one corner of a wall to the next.
//!
//! [`tiles`] holds the cells as bits, [`walls`] follows lines through them, [`scan`] finds jump
//! points, [`graph`] remembers what was found, and [`astar`] searches it. What is remembered
//! changes only the time, never the route.

mod astar;
mod geometry;
mod graph;
mod open;
mod scan;
mod straighten;
mod tiles;
mod walls;

use std::f64::consts::SQRT_2;

use astar::{Outcome, Search};
use geometry::{Gait, Length, Point, STRAIGHT, in_cells};
use graph::Graph;
use open::Open;
use scan::Rules;
use straighten::{single_turn, straighten};
use tiles::Tiles;
use walls::Walls;

use super::Ending;
use crate::cell::Shape;
use crate::effort::Effort;
use crate::terrain::Terrain;
use crate::{Cell, Corners, Rect, Result};

/// The most goals. Each estimate looks at all of them, so with more a flood is faster.
const MOST_GOALS: usize = 16;
/// The most starts. Their first scans overlap, so with more a flood is faster.
const MOST_STARTS: usize = 64;

/// Straight runs first reach two to this power steps, and as many times further on each new
/// attempt.
const RANGE_STEP: u8 = 5;

/// The room for visits that a thread keeps between searches.
const KEPT_VISITS: usize = 1 << 20;

thread_local! {
    static OPEN: std::cell::Cell<Option<Box<Open>>> = const { std::cell::Cell::new(None) };
}

/// A route to find between open cells.
pub(crate) struct Jumps<'a> {
    pub terrain: &'a Terrain<'a>,
    pub starts: &'a [Cell],
    pub goals: &'a [Cell],
    /// What a straight step costs.
    pub price: f64,
    /// Dearer routes need not be found.
    pub limit: f64,
    pub effort: Effort<'a>,
}

/// What one thread has learnt of a grid's walls.
pub(crate) struct Jumper {
    tiles: Tiles,
    graph: Graph,
}

impl Jumper {
    pub fn new(shape: Shape) -> Result<Self> {
        Ok(Self { tiles: Tiles::new(shape)?, graph: Graph::default() })
    }

    /// Whether it can serve another search.
    pub fn is_sound(&self) -> bool {
        self.tiles.is_sound()
    }

    /// Notes that the cells of `area`, which is not empty, may have changed.
    pub fn edited(&mut self, area: &Rect) {
        self.tiles.edited(area);
    }
}

impl Jumps<'_> {
    /// Whether the moves allow jumping, and the grid and the endpoints make it worth trying.
    pub fn suit(&self) -> bool {
        let Terrain { shape, moves, .. } = self.terrain;
        let (starts, goals) = (self.starts.len(), self.goals.len());
        (!moves.has_diagonals() || (moves.corners == Corners::Avoid && moves.diagonal == SQRT_2))
            // Tiles are read a row at a time, so an upright strip wastes more than a lying one.
&& shape.width >= 16 && shape.height >= 3
            && shape.cells() >= 1024
            && starts.min(goals) <= MOST_GOALS
            && starts.max(goals) <= MOST_STARTS
    }

    /// Searches, and fills `points` with the route's ends and turns. Gives `None` where the walls
    /// have so many corners that a flood is faster.
    pub fn run(
        &self,
        jumper: &mut Jumper,
        mut points: Option<&mut Vec<Cell>>,
    ) -> Result<Option<Ending>> {
        jumper.graph.trim();
        let (walls, graph) = (&mut Walls::new(&mut jumper.tiles, self.terrain), &mut jumper.graph);
        let ending = if let (&[start], &[goal]) = (self.starts, self.goals) {
            self.between(&[start.into()], [goal.into()], walls, graph, points)
        } else {
            // A way back is as long as the way there, and goals are dearer than starts.
            let backwards = self.goals.len() > self.starts.len();
            let mut ends = [self.starts, self.goals]
                .map(|cells| cells.iter().map(|&cell| cell.into()).collect::<Vec<Point>>());
            ends.rotate_left(backwards.into());
            let ending = self.between(&ends[0], &ends[1][..], walls, graph, points.as_deref_mut());
            if backwards && let Some(points) = points {
                points.reverse();
            }
            ending
        };
        jumper.tiles.check().and(ending)
    }

    fn between<G: AsRef<[Point]> + Copy>(
        &self,
        starts: &[Point],
        goals: G,
        walls: &mut Walls,
        graph: &mut Graph,
        points: Option<&mut Vec<Cell>>,
    ) -> Result<Option<Ending>> {
        let gait = Gait { diagonals: self.terrain.moves.has_diagonals() };
        // One step more keeps rounding from losing a route that costs just the limit.
        let ceiling = ((self.limit / self.price + 1.0) * STRAIGHT as f64) as Length;
        let pairs = starts.iter().flat_map(|&start| {
            let nearest = goals.as_ref().iter().min_by_key(|&&goal| gait.distance(goal - start));
            nearest.map(|&goal| (gait.distance(goal - start), start, goal))
        });
        let nearest = pairs.min_by_key(|pair| pair.0).filter(|pair| pair.0 < ceiling);
        let Some((least, start, goal)) = nearest else {
            return Ok(Some(Ending::NoRoute { area: 0 }));
        };
        if let Some(turn) = single_turn(walls, gait, start, goal) {
            if let Some(points) = points {
                points.extend([start.cell(), turn.cell(), goal.cell()]);
            }
            return Ok(Some(self.found(least)));
        }

        let span = (least / STRAIGHT) as usize;
        let budget = self.budget(walls, start, goal, span);
        if budget == 0 {
            return Ok(None);
        }
        // Short runs keep a short route from scanning all of a large open map.
        let side = self.terrain.shape.width.max(self.terrain.shape.height);
        let mut rules = Rules { gait, range: RANGE_STEP };
        while (rules.reach() as usize) < side.min(2 * span) {
            rules.range += RANGE_STEP;
        }
        let mut open = OPEN.take().unwrap_or_else(Open::new);
        let mut search = Search { walls, graph, open: &mut open, rules, goals, ceiling, work: 0 };
        let ending = loop {
            match search.run(starts, budget, self.effort)? {
                Outcome::Found { length, last, goal } => {
                    if let Some(points) = points {
                        straighten(walls, gait, goal, open.back_from(last), points);
                    }
                    break Some(self.found(length));
                }
                Outcome::Exhausted => break Some(Ending::NoRoute { area: open.area() }),
                Outcome::OverBudget => break None,
                Outcome::NeedsReach => {
                    search.rules.range += RANGE_STEP;
                    search.ceiling = ceiling;
                }
            }
        };
        OPEN.set((open.visits.capacity() <= KEPT_VISITS).then_some(open));
        Ok(ending)
    }

    fn found(&self, length: Length) -> Ending {
        Ending::Found(in_cells(length) * self.price)
    }

    /// How much work to do before leaving the route to a flood.
    ///
    /// This looks only at the walls between the ends, so that it is the same for the same query.
    fn budget(&self, walls: &mut Walls, start: Point, goal: Point, span: usize) -> usize {
        let (mut open_cells, mut corners) = (0, 0);
        let (samples, offset) = ((span as i32 / 64).min(3) + 1, goal - start);
        for sample in 0..=samples {
            let along = Point::new(offset.x * sample / samples, offset.y * sample / samples);
            let census = walls.census(start + along);
            (open_cells, corners) = (open_cells + census.0, corners + census.1);
        }
        // A flood's time follows the cells, and is less with four moves. Ours follows the corners.
        let thrift = if self.terrain.moves.has_diagonals() { 1 } else { 2 };
        let has_cells_a_corner =
            |least: f64| open_cells as f64 >= least * (thrift * corners) as f64;
        if has_cells_a_corner(6.0) {
            // About what a few floods of the whole grid would take.
            (8192 + self.terrain.shape.cells() / (3 * thrift * thrift)).min(1 << 23)
        } else if span < 24 {
            512
        } else if has_cells_a_corner(2.5) && !self.terrain.is_mostly_corridors() {
            // Enough for a search that stays narrow, which the flood's tiles cannot.
            32 * span / (thrift * thrift)
        } else {
            0
        }
    }
}
