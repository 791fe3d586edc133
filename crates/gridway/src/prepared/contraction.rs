//! Takes corners out of the graph one by one, and adds shortcuts that keep all distances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::budget::Budget;
use super::geometry::Scale;
use super::graph::{Graph, Link, Node};
use super::shortcuts::Trial;
use super::try_collect;
use crate::Result;

/// The level of the corners that were left in.
pub(super) const SUMMIT: u32 = u32::MAX;

/// Low for a corner that needs few shortcuts, in a place where few have gone yet.
fn importance(level: u32, links: usize, shortcuts: usize) -> usize {
    6 * level as usize + 3 * links + 100 * shortcuts / links.max(1)
}

/// How much more important than the next a corner may prove to be, and still go first.
const SLACK: usize = 40;

/// Contracts the least important corners until the rest fit a table or the budget is spent, and
/// returns each corner's level.
///
/// Afterwards a corner's links all lead to higher levels, or stay within the [`SUMMIT`].
pub(super) fn contract(graph: &mut Graph, scale: Scale, budget: &Budget) -> Result<Vec<u32>> {
    let count = graph.points.len();
    let mut levels = try_collect((0..count).map(|_| 0))?;
    let first_guess = |node| Reverse((importance(0, graph.links(node).len(), 0), node));
    let mut waiting = BinaryHeap::from(try_collect((0..count as Node).map(first_guess))?);
    let mut trial = Trial::new(graph, scale, budget)?;
    while waiting.len() > budget.summit
        && let Some(Reverse((_, node))) = waiting.pop()
    {
        // Importance changes as neighbours go, but is only worked out again when it is due.
        trial.drop_spare_links(graph, node);
        if !trial.find_shortcuts(graph, node)? {
            levels[node as usize] = SUMMIT;
            break;
        }
        let (level, links) = (levels[node as usize], graph.links(node).len());
        let importance = importance(level, links, trial.shortcuts.len());
        if waiting.peek().is_some_and(|&Reverse((next, _))| importance > next + SLACK) {
            waiting.push(Reverse((importance, node)));
            continue;
        }
        for place in 0..links {
            let neighbour = graph.links(node)[place].to;
            graph.remove(neighbour, node);
            levels[neighbour as usize] = levels[neighbour as usize].max(level + 1);
        }
        for &(from, link) in &trial.shortcuts {
            for (from, to) in [(from, link.to), (link.to, from)] {
                graph.remove(from, to);
                graph.add(from, Link { to, ..link })?;
            }
        }
    }
    for Reverse((_, node)) in waiting {
        levels[node as usize] = SUMMIT;
    }
    Ok(levels)
}
