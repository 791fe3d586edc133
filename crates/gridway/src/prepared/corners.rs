//! The graph of the walls' corners, known in the literature as a simple subgoal graph.

use super::exits::{Exits, QUADRANTS};
use super::geometry::{Point, Scale};
use super::graph::{Graph, Link, Node};
use super::runs::Runs;
use super::try_collect;
use crate::{Buffer, Direction, Result};

/// The corners, with links that give the true distance between any two, unless the budget has
/// no room for them. Each link has a twin that leads back.
pub(super) fn link_corners(exits: &Exits, scale: Scale) -> Result<Option<Graph>> {
    let shape = exits.shape;
    let indices = (0..shape.cells()).filter(|&index| exits.is_corner(index));
    let mut graph = Graph::new(try_collect(indices.map(|index| Point::of(shape.cell(index))))?)?;
    let nodes = number_cells(exits, graph.points.iter().copied())?;
    let runs = Runs::until(exits, |index| exits.is_corner(index))?;
    let mut found = Vec::new();
    for node in 0..graph.points.len() {
        exits.budget.tick(node * 64)?;
        let from = graph.points[node];
        find_neighbours(exits, &runs, from, &mut found);
        for point in found.drain(..) {
            let (length, to) = (scale.between(from, point), nodes[shape.index(point.cell())]);
            graph.add(node as Node, Link { length, to, via: Link::DIRECT })?;
        }
        if graph.link_count() > exits.budget.links {
            return Ok(None);
        }
    }
    Ok(Some(graph))
}

/// An array with each corner's place in `corners` at its cell's index, and anything elsewhere.
pub(super) fn number_cells(
    exits: &Exits,
    corners: impl Iterator<Item = Point>,
) -> Result<Buffer<Node>> {
    let mut nodes = Buffer::to_overwrite(exits.shape.cells())?;
    for (node, corner) in (0..).zip(corners) {
        nodes[exits.shape.index(corner.cell())] = node;
    }
    Ok(nodes)
}

/// Finds the corners to which every open-ground route from `from` is free of walls and of other
/// corners. Those routes fill a parallelogram, so each run limits the parallel ones after it.
fn find_neighbours(exits: &Exits, runs: &Runs, from: Point, found: &mut Vec<Point>) {
    // Takes a corner within `limit` steps, and returns the number of plain cells on the way.
    let mut look = |from: Point, direction: Direction, limit: usize| {
        let steps = runs.get(from, direction);
        let end = from.moved(direction, steps);
        if (1..=limit).contains(&steps) && exits.is_corner(exits.shape.index(end.cell())) {
            found.push(end);
            return steps - 1;
        }
        steps.min(limit)
    };
    let plain: [_; 4] = std::array::from_fn(|place| look(from, Direction::ALL[place], usize::MAX));
    for (diagonal, straights) in QUADRANTS {
        let mut limits = straights.map(|straight| plain[straight as usize]);
        for steps in 1..=look(from, diagonal, usize::MAX) {
            for (straight, limit) in straights.into_iter().zip(&mut limits) {
                *limit = look(from.moved(diagonal, steps), straight, *limit);
            }
        }
    }
}
