//! Works out which shortcuts the graph needs to do without a corner.

use std::hint::select_unpredictable;

use super::budget::Budget;
use super::geometry::{FAR, Length, Point, Scale};
use super::graph::{Graph, Link, Node};
use super::{reserve, try_collect};
use crate::Result;

/// How many links the search for another way takes, besides a last one backwards from its end.
/// Missing a longer way only costs a spare shortcut.
const ROUNDS: usize = 3;

/// Searches the graph around one corner at a time.
pub(super) struct Trial<'a> {
    /// What the last trial needs: where each shortcut starts, and its link.
    pub shortcuts: Vec<(Node, Link)>,
    /// About how many links all trials have looked at.
    pub work: usize,
    next_report: usize,
    budget: &'a Budget<'a>,
    scale: Scale,
    /// The shortcuts from one neighbour for which no other way is known yet, and where they end.
    doubtful: Vec<(Link, Point)>,
    /// The lengths of the ways found from that neighbour; [`FAR`] for corners not in `reached`.
    lengths: Vec<Length>,
    /// Each improvement to `lengths`, in order.
    reached: Vec<(Node, Length)>,
}

impl<'a> Trial<'a> {
    pub fn new(graph: &Graph, scale: Scale, budget: &'a Budget<'a>) -> Result<Self> {
        let lengths = try_collect(graph.points.iter().map(|_| FAR))?;
        let (shortcuts, doubtful, reached) = Default::default();
        Ok(Self { shortcuts, work: 0, next_report: 0, budget, scale, doubtful, lengths, reached })
    }

    /// Removes the links of `node` that are no shorter than a way through another neighbour.
    pub fn drop_spare_links(&mut self, graph: &mut Graph, node: Node) {
        let around = graph.links(node);
        around.iter().for_each(|link| self.lengths[link.to as usize] = link.length);
        for link in around {
            if is_matched(link, graph, &self.lengths, &mut self.work) {
                self.reached.push((link.to, link.length));
            }
        }
        around.iter().for_each(|link| self.lengths[link.to as usize] = FAR);
        for (neighbour, _) in self.reached.drain(..) {
            graph.remove(node, neighbour);
            graph.remove(neighbour, node);
        }
    }

    /// Lists the pairs of neighbours that have no other way as short as that through `node`.
    /// Returns false if the budget does not reach.
    pub fn find_shortcuts(&mut self, graph: &Graph, node: Node) -> Result<bool> {
        self.shortcuts.clear();
        let around = graph.links(node);
        for (place, first) in around.iter().enumerate().skip(1) {
            self.doubtful.extend(around[..place].iter().map(|&Link { length, to, .. }| {
                let length = (first.length + length).min(FAR);
                (Link { length, to, via: node }, graph.points[to as usize])
            }));
            self.lengths[first.to as usize] = 0;
            self.reached.push((first.to, 0));
            let mut done = 0;
            for _ in 0..ROUNDS {
                for place in std::mem::replace(&mut done, self.reached.len())..done {
                    self.extend_way(graph, self.reached[place], node)?;
                }
                self.doubtful.retain(|(link, _)| {
                    self.lengths[link.to as usize] > link.length
                        && !is_matched(link, graph, &self.lengths, &mut self.work)
                });
                if self.doubtful.is_empty() {
                    break;
                }
            }
            self.work += 4 * (place + self.reached.len());
            self.reached.drain(..).for_each(|(node, _)| self.lengths[node as usize] = FAR);
            reserve(&mut self.shortcuts, self.doubtful.len())?;
            self.shortcuts.extend(self.doubtful.drain(..).map(|(link, _)| (first.to, link)));
            if self.work >= self.next_report {
                self.budget.report(0.7 * (self.work as f64 / self.budget.work as f64).min(1.0))?;
                self.next_report = self.work + (1 << 20);
            }
            let links = graph.link_count() + 2 * self.shortcuts.len();
            if self.work > self.budget.work || links > self.budget.links {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Follows the links at the end of a way, if even open ground would let it match a shortcut.
    #[inline]
    fn extend_way(&mut self, graph: &Graph, way: (Node, Length), avoid: Node) -> Result<()> {
        let (from, here) = way;
        if here > self.lengths[from as usize] {
            return Ok(());
        }
        let point = graph.points[from as usize];
        let is_hopeful = |&(link, end): &(Link, Point)| {
            self.work += 2;
            here + self.scale.between(point, end) <= link.length
        };
        if self.doubtful.iter().any(is_hopeful) {
            let links = graph.links(from);
            self.work += 8 + links.len();
            reserve(&mut self.reached, links.len())?;
            // Whether a link helps is too hard to predict for a branch.
            let mut kept = self.reached.len();
            self.reached.resize(kept + links.len(), way);
            let (lengths, reached) = (&mut self.lengths[..], &mut self.reached[..]);
            for link in links {
                let length = select_unpredictable(link.to == avoid, FAR, here + link.length);
                let there = &mut lengths[link.to as usize];
                reached[kept] = (link.to, length);
                kept += usize::from(length < *there);
                *there = length.min(*there);
            }
            self.reached.truncate(kept);
        }
        Ok(())
    }
}

/// Whether one link more than a way in `lengths` is as short as `link`.
#[inline]
fn is_matched(link: &Link, graph: &Graph, lengths: &[Length], work: &mut usize) -> bool {
    let backs = graph.links(link.to);
    let found =
        backs.iter().position(|back| lengths[back.to as usize] + back.length <= link.length);
    *work += 8 + found.unwrap_or(backs.len());
    found.is_some()
}
