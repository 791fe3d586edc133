//! One trip through the index.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::climb::Climb;
use super::geometry::{FAR, Length, Point};
use super::graph::Node;
use super::hierarchy::Corner;
use super::index::{Crossing, Index};
use super::pen::Pen;
use super::table::Table;
use crate::{Cell, Result};

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Default)]
struct Scratch {
    /// The start's, then the goal's.
    seeds: [Vec<Seed>; 2],
    climbs: [Climb; 2],
    /// Places in `seeds`, picked without a branch, since which they are cannot be predicted.
    hopeful: Vec<usize>,
    /// The corners of a route on its way up, and on its way down.
    chains: [Vec<Node>; 2],
    drawn: Vec<Point>,
}

/// A jump point of one end, and its distance from there.
#[derive(Clone, Copy)]
struct Seed {
    node: Node,
    corner: Corner,
    length: Length,
}

impl Seed {
    #[inline]
    fn to_anchor(self) -> Length {
        self.length + self.corner.depth
    }
}

/// The shape of a route.
#[derive(Clone, Copy)]
enum Way {
    /// Both ends reach this point, which may be one of them.
    Through(Point),
    /// The start's search found `entry` and the goal's `exit`. If they differ, the table joins
    /// them.
    Over { entry: Node, exit: Node },
    /// From a jump point of each end to its anchor, and between those by the table.
    Anchored([Node; 2]),
}

/// The length of the shortest route between `ends` if that is below `limit`, and otherwise
/// `limit`. Only in the first case are `points` replaced, by its waypoints.
#[inline]
pub(super) fn shortest(
    index: &Index,
    ends: [Point; 2],
    limit: Length,
    points: Option<&mut Vec<Cell>>,
) -> Result<Length> {
    SCRATCH.with_borrow_mut(|scratch| {
        let mut search = Search { index, ends, length: limit, way: None };
        search.run(scratch)?;
        if let (Some(way), Some(points)) = (search.way, points) {
            search.draw(way, scratch);
            points.clear();
            points.extend(scratch.drawn.iter().map(|point| point.cell()));
        }
        Ok(search.length)
    })
}

/// Looks for a route between two ends that is shorter than `length`.
struct Search<'a> {
    index: &'a Index,
    ends: [Point; 2],
    length: Length,
    way: Option<Way>,
}

impl Search<'_> {
    #[inline]
    fn offer(&mut self, length: Length, way: Way) {
        if length < self.length {
            (self.length, self.way) = (length, Some(way));
        }
    }

    fn run(&mut self, scratch: &mut Scratch) -> Result<()> {
        let Index { runs, scale, hierarchy, jump_points, .. } = self.index;
        let [start, goal] = self.ends;
        let least = scale.between(start, goal);
        if runs.reaches(start, goal) {
            self.offer(least, Way::Through(goal));
        } else if runs.reaches(goal, start) {
            self.offer(least, Way::Through(start));
        }
        if least >= self.length {
            return Ok(());
        }
        for (end, from) in self.ends.into_iter().enumerate() {
            let seeds = &mut scratch.seeds[end];
            seeds.clear();
            jump_points.for_each(from, |node| {
                let corner = hierarchy.corner(node);
                seeds.push(Seed { node, corner, length: scale.between(from, corner.point) });
            });
        }
        match &self.index.crossing {
            Crossing::Table(table) => self.look_up(table, scratch)?,
            Crossing::Search { regions } => {
                // Large summits come from scattered walls, where most routes are nearly straight.
                let (limit, hope) = (self.length, least + least / 32);
                self.length = limit.min(hope + 1);
                self.search_summit(regions, scratch)?;
                if self.way.is_none() && limit > self.length {
                    self.length = limit;
                    self.search_summit(regions, scratch)?;
                }
            }
        }
        Ok(())
    }

    /// Climbs from the jump points of both ends, and takes the routes that stay below the summit.
    ///
    /// `is_hopeful` is given an end, a corner, and its distance from that end.
    #[inline]
    fn climb(
        &mut self,
        scratch: &mut Scratch,
        is_hopeful: impl Fn(usize, Corner, Length) -> bool,
    ) -> Result<()> {
        let Index { runs, scale, hierarchy, .. } = self.index;
        let goal = self.ends[1];
        for (end, climb) in scratch.climbs.iter_mut().enumerate() {
            climb.reset(hierarchy.corners.len())?;
            let (seeds, hopeful) = (&scratch.seeds[end], &mut scratch.hopeful);
            hopeful.resize(hopeful.len().max(seeds.len()), 0);
            let mut kept = 0;
            for (place, seed) in seeds.iter().enumerate() {
                hopeful[kept] = place;
                kept += usize::from(is_hopeful(end, seed.corner, seed.length));
            }
            for &place in &hopeful[..kept] {
                let Seed { node, corner: Corner { point, .. }, length } = seeds[place];
                climb.seed(node, length);
                if end == 0 && runs.reaches(goal, point) {
                    self.offer(length + scale.between(point, goal), Way::Through(point));
                }
            }
            climb.run(hierarchy, |node, length| is_hopeful(end, hierarchy.corner(node), length));
        }
        let [forward, backward] = &scratch.climbs;
        for &node in &forward.below {
            let length = forward.length(node) + backward.length(node);
            self.offer(length, Way::Over { entry: node, exit: node });
        }
        Ok(())
    }

    /// Climbs, and crosses the summit by its table.
    ///
    /// The anchor nearest to each end is a landmark. By the triangle inequality its row bounds any
    /// corner's distance to that end, and so rules out most corners before they are climbed from.
    fn look_up(&mut self, table: &Table, scratch: &mut Scratch) -> Result<()> {
        let [start_seeds, goal_seeds] = &scratch.seeds;
        let marks = (best_seed(start_seeds, |_| 0), best_seed(goal_seeds, |_| 0));
        let (Some(start_mark), Some(goal_mark)) = marks else {
            return self.climb(scratch, |_, _, _| true);
        };
        let landmark = |seed: &Seed| (seed.to_anchor(), table.row(seed.corner.anchor));
        let opposite = [landmark(goal_mark), landmark(start_mark)];
        // The anchors that are best for the landmarks give a route that is nearly the shortest.
        let first = best_seed(start_seeds, opposite[0].1).unwrap_or(start_mark);
        let last = best_seed(goal_seeds, opposite[1].1).unwrap_or(goal_mark);
        let across = table.row(first.corner.anchor)(last.corner.anchor);
        let way = Way::Anchored([first.node, last.node]);
        self.offer(first.to_anchor() + across + last.to_anchor(), way);

        let (scale, ends, limit) = (self.index.scale, self.ends, self.length);
        self.climb(scratch, |end, corner, length| {
            let (radius, row) = opposite[end];
            let by_landmark = row(corner.anchor).saturating_sub(radius + corner.depth);
            length + by_landmark.max(scale.between(corner.point, ends[1 - end])) < limit
        })?;
        let [forward, backward] = &scratch.climbs;
        if let Some((length, entry, exit)) = table.shortest(&forward.summit, &backward.summit) {
            self.offer(length, Way::Over { entry, exit });
        }
        Ok(())
    }

    /// Climbs, and crosses a summit that has no table by A*.
    fn search_summit(&mut self, regions: &[Node], scratch: &mut Scratch) -> Result<()> {
        let Index { scale, hierarchy, .. } = self.index;
        let (ends, limit) = (self.ends, self.length);
        self.climb(scratch, |end, corner, length| {
            length + scale.between(corner.point, ends[1 - end]) < limit
        })?;
        let [forward, backward] = &mut scratch.climbs;
        let ticket = |node: Node, length: Length| {
            (Reverse(length + scale.between(hierarchy.point(node), ends[1])), length, node)
        };
        let region = |climb: &Climb| {
            climb.summit.first().map(|&(node, _)| regions[(node - hierarchy.summit.start) as usize])
        };
        if region(forward) != region(backward) {
            return Ok(());
        }
        let entries = forward.summit.iter();
        let mut waiting: BinaryHeap<_> = entries.map(|&(node, here)| ticket(node, here)).collect();
        while let Some((Reverse(least), here, node)) = waiting.pop()
            && least < self.length
        {
            if here > forward.length(node) {
                continue;
            }
            self.offer(here + backward.length(node), Way::Over { entry: node, exit: node });
            for link in hierarchy.links(node) {
                let length = here + link.length;
                if length < forward.length(link.to) {
                    forward.improve(link.to, length, node);
                    forward.summit.push((link.to, length));
                    waiting.push(ticket(link.to, length));
                }
            }
        }
        Ok(())
    }

    fn draw(&self, way: Way, Scratch { climbs, chains, drawn, .. }: &mut Scratch) {
        let Index { runs, hierarchy, crossing, .. } = self.index;
        let mut pen = Pen { runs, has_diagonals: self.index.moves.has_diagonals(), drawn };
        let [start, goal] = self.ends;
        pen.start(start);
        let [up, down] = chains;
        up.clear();
        down.clear();
        match way {
            Way::Through(point) => {
                pen.walk_to(point);
                return pen.walk_back_to(goal);
            }
            Way::Over { entry, exit } => {
                up.extend(climbs[0].back_from(entry));
                down.extend(climbs[1].back_from(exit));
                up.reverse();
            }
            Way::Anchored([first, last]) => {
                up.extend(hierarchy.to_anchor(first));
                down.extend(hierarchy.to_anchor(last));
                down.reverse();
            }
        }
        let follow = |chain: &[Node], pen: &mut Pen| {
            for pair in chain.windows(2) {
                hierarchy.unpack(pair[0], pair[1], &mut |corner| pen.walk_to(corner));
            }
        };
        pen.walk_to(hierarchy.point(up[0]));
        follow(up, &mut pen);
        let (entry, exit) = (up[up.len() - 1], down[0]);
        if let Crossing::Table(table) = crossing
            && entry != exit
        {
            table.draw(hierarchy, entry, exit, &mut pen);
        }
        follow(down, &mut pen);
        pen.walk_back_to(goal);
    }
}

/// The seed with the shortest way to its anchor and `onward` from there, if any has a way.
#[inline]
fn best_seed(seeds: &[Seed], onward: impl Fn(Node) -> Length) -> Option<&Seed> {
    let (mut least, mut best) = (FAR, None);
    for seed in seeds {
        let total = seed.to_anchor() + onward(seed.corner.anchor);
        best = select_unpredictable(total < least, Some(seed), best);
        least = least.min(total);
    }
    best
}
