//! The shortest routes between all pairs of corners on the summit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::budget::Budget;
use super::geometry::{FAR, Length, Point};
use super::graph::Node;
use super::hierarchy::Hierarchy;
use super::pen::Pen;
use super::reserve;
use crate::{Buffer, Result};

/// A row for each corner on the summit, with a column for each.
pub(super) struct Table {
    /// The corner of row and column 0.
    first: Node,
    size: usize,
    lengths: Buffer<Length>,
    /// Which of the column's links leads towards the row, so that a route reads just one row.
    exits: Buffer<u16>,
    /// Where each corner's stages start.
    first_stages: Vec<u32>,
    /// One for each link on the summit, and one to end the last.
    stages: Vec<Stage>,
    waypoints: Vec<Point>,
}

/// A link on the summit, ready to be copied into a route if the budget had room for its waypoints.
#[derive(Clone, Copy)]
struct Stage {
    /// The column that it leads to.
    to: u32,
    first_waypoint: u32,
}

impl Table {
    /// The table, unless the summit has too many links to fill it in time.
    pub fn new(hierarchy: &Hierarchy, pen: &mut Pen, budget: &Budget) -> Result<Option<Self>> {
        let (first, size) = (hierarchy.summit.start, hierarchy.summit.len());
        let links: usize = hierarchy.summit.clone().map(|node| hierarchy.links(node).len()).sum();
        if size.saturating_mul(links) > budget.work / 3 {
            return Ok(None);
        }
        let (mut first_stages, mut stages, mut waypoints) = (Vec::new(), Vec::new(), Vec::new());
        reserve(&mut stages, links + 1)?;
        for node in hierarchy.summit.clone() {
            first_stages.push(stages.len() as u32);
            for link in hierarchy.links(node) {
                stages.push(Stage { to: link.to - first, first_waypoint: waypoints.len() as u32 });
                if waypoints.len() < budget.waypoints {
                    pen.start(hierarchy.point(node));
                    hierarchy.unpack(node, link.to, &mut |corner| pen.walk_to(corner));
                    reserve(&mut waypoints, pen.waypoints().len())?;
                    waypoints.extend(&pen.waypoints()[1..]);
                }
            }
        }
        stages.push(Stage { to: 0, first_waypoint: waypoints.len() as u32 });
        waypoints.shrink_to_fit();

        let mut lengths = Buffer::filled(size * size, FAR)?;
        let mut exits = Buffer::zeroed(size * size)?;
        for row in 0..size {
            if row % 8 == 0 {
                budget.report(0.7 + 0.3 * row as f64 / size as f64)?;
            }
            let columns = row * size..(row + 1) * size;
            fill_row(hierarchy, row, &mut lengths[columns.clone()], &mut exits[columns]);
        }
        Ok(Some(Self { first, size, lengths, exits, first_stages, stages, waypoints }))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.lengths)
            + size_of_val(&*self.exits)
            + size_of_val(&*self.first_stages)
            + size_of_val(&*self.stages)
            + size_of_val(&*self.waypoints)
    }

    /// The distance from `from` to any corner of the summit; [`FAR`] if they are not connected.
    #[inline]
    pub fn row(&self, from: Node) -> impl Fn(Node) -> Length + Copy {
        let first = self.first;
        let row = &self.lengths[(from - first) as usize * self.size..][..self.size];
        move |to| row[(to - first) as usize]
    }

    /// The shortest way from one of `entries` to one of `exits`, which come with lengths to add.
    #[inline]
    pub fn shortest(
        &self,
        entries: &[(Node, Length)],
        exits: &[(Node, Length)],
    ) -> Option<(Length, Node, Node)> {
        let totals = |(entry, before): (Node, Length)| {
            let row = self.row(entry);
            exits.iter().map(move |&(exit, after)| before + row(exit) + after)
        };
        let by_entry = entries.iter().filter_map(|&entry| Some((totals(entry).min()?, entry)));
        let (length, entry) = by_entry.min_by_key(|&(length, _)| length)?;
        let exit = totals(entry).position(|total| total == length)?;
        Some((length, entry.0, exits[exit].0))
    }

    /// Draws the shortest route between two connected corners.
    pub fn draw(&self, hierarchy: &Hierarchy, from: Node, to: Node, pen: &mut Pen) {
        let (mut column, row) = ((from - self.first) as usize, (to - self.first) as usize);
        let exits = &self.exits[row * self.size..][..self.size];
        while column != row {
            let place = self.first_stages[column] as usize + usize::from(exits[column]);
            let (stage, next) = (self.stages[place], self.stages[place + 1]);
            match &self.waypoints[stage.first_waypoint as usize..next.first_waypoint as usize] {
                [] => {
                    let (from, to) = (self.first + column as Node, self.first + stage.to);
                    hierarchy.unpack(from, to, &mut |corner| pen.walk_to(corner));
                }
                waypoints => pen.copy(waypoints),
            }
            column = stage.to as usize;
        }
    }
}

/// Dijkstra's search over the summit from the corner of `row`. Of equal exits it takes the longest.
fn fill_row(hierarchy: &Hierarchy, row: usize, lengths: &mut [Length], exits: &mut [u16]) {
    let first = hierarchy.summit.start;
    // One number orders faster than a pair.
    let ticket =
        |length: Length, column: Node| Reverse(u128::from(length) << 64 | u128::from(column));
    let mut waiting = BinaryHeap::from([ticket(0, row as Node)]);
    let mut improved = vec![0; lengths.len()];
    lengths[row] = 0;
    while let Some(Reverse(next)) = waiting.pop() {
        let (here, column) = ((next >> 64) as Length, next as Node);
        if here > lengths[column as usize] {
            continue;
        }
        let (mut exit, mut kept) = (0, 0);
        for (place, link) in hierarchy.links(first + column).iter().enumerate() {
            let there = &mut lengths[(link.to - first) as usize];
            exit = select_unpredictable(*there + link.length == here, place, exit);
            improved[kept] = link.to - first;
            kept += usize::from(here + link.length < *there);
            *there = (here + link.length).min(*there);
        }
        for &next in &improved[..kept] {
            waiting.push(ticket(lengths[next as usize], next));
        }
        exits[column as usize] = exit as u16;
    }
}
