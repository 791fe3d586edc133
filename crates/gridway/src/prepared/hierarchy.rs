//! The contracted graph, laid out for queries.

use std::ops::Range;

use super::contraction::SUMMIT;
use super::geometry::{FAR, Length, Point};
use super::graph::{Graph, Link, Node};
use super::{reserve, try_collect};
use crate::Result;

/// Where a corner is, on the grid and below the summit.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub point: Point,
    /// The corner of the summit with the shortest climb from here.
    pub anchor: Node,
    /// The length of that climb; [`FAR`] if there is none.
    pub depth: Length,
}

/// Corners numbered by rising level, and within a level so that neighbours are close in memory.
///
/// Between any two, some shortest route climbs, perhaps crosses the summit, and then descends.
pub(super) struct Hierarchy {
    pub corners: Vec<Corner>,
    /// The corners that were not contracted, which come last.
    pub summit: Range<Node>,
    /// Where each corner's links start, and where the last one's end.
    starts: Vec<u32>,
    /// Below the summit they lead up; on it, to all neighbours there. The shortest come first.
    links: Vec<Link>,
}

impl Hierarchy {
    pub fn new(mut graph: Graph, levels: &[u32]) -> Result<Self> {
        graph.shrink()?;
        let count = levels.len();
        let key = |old: usize| (levels[old], graph.points[old].z_order(), old as Node);
        let mut order = try_collect((0..count).map(key))?;
        order.sort_unstable();
        let mut numbers = try_collect((0..count).map(|_| 0))?;
        for (new, &(.., old)) in (0..).zip(&order) {
            numbers[old as usize] = new;
        }
        let (mut starts, mut links) = (vec![0], Vec::new());
        reserve(&mut starts, count)?;
        reserve(&mut links, graph.link_count())?;
        for &(.., old) in &order {
            let start = links.len();
            links.extend(graph.links(old).iter().map(|link| Link {
                length: link.length,
                to: numbers[link.to as usize],
                via: numbers.get(link.via as usize).copied().unwrap_or(Link::DIRECT),
            }));
            links[start..].sort_by_key(|link: &Link| link.length);
            starts.push(links.len() as u32);
        }
        let summit = order.partition_point(|&(level, ..)| level < SUMMIT) as Node..count as Node;
        let corners = try_collect(order.iter().map(|&(.., old)| Corner {
            point: graph.points[old as usize],
            anchor: summit.start,
            depth: FAR,
        }))?;
        let mut hierarchy = Self { corners, summit, starts, links };
        hierarchy.find_anchors();
        Ok(hierarchy)
    }

    fn find_anchors(&mut self) {
        for node in (0..self.summit.end).rev() {
            let (anchor, depth) = match self.step_to_anchor(node) {
                Some(link) => (self.corner(link.to).anchor, self.depth_by(link).min(FAR)),
                None if node >= self.summit.start => (node, 0),
                None => continue,
            };
            self.corners[node as usize] = Corner { anchor, depth, ..self.corner(node) };
        }
    }

    fn depth_by(&self, link: &Link) -> Length {
        link.length + self.corner(link.to).depth
    }

    #[inline]
    fn step_to_anchor(&self, node: Node) -> Option<&Link> {
        let upward = if node < self.summit.start { self.links(node) } else { &[] };
        upward.iter().min_by_key(|link| self.depth_by(link))
    }

    /// The corners from `node` up to its anchor.
    #[inline]
    pub fn to_anchor(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| Some(self.step_to_anchor(node)?.to))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.corners) + size_of_val(&*self.starts) + size_of_val(&*self.links)
    }

    #[inline]
    pub fn point(&self, node: Node) -> Point {
        self.corner(node).point
    }

    #[inline]
    pub fn corner(&self, node: Node) -> Corner {
        self.corners[node as usize]
    }

    #[inline]
    pub fn links(&self, node: Node) -> &[Link] {
        &self.links[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Visits the corners that the link between two nodes stands for, without the first.
    pub fn unpack(&self, from: Node, to: Node, visit: &mut impl FnMut(Point)) {
        let link = self.links(from.min(to)).iter().find(|link| link.to == from.max(to));
        match link.map_or(Link::DIRECT, |link| link.via) {
            Link::DIRECT => visit(self.point(to)),
            via => {
                self.unpack(from, via, visit);
                self.unpack(via, to, visit);
            }
        }
    }
}
