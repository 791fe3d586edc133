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

/// What contraction came to.
pub(super) struct Outcome {
    /// A corner's links all lead to higher levels, or stay within the [`SUMMIT`].
    pub levels: Vec<u32>,
    pub summit: usize,
    pub fits_table: bool,
}

/// Contracts the least important corners until the rest fit a table or the budget is spent.
pub(super) fn contract(graph: &mut Graph, scale: Scale, budget: &Budget) -> Result<Outcome> {
    let count = graph.points.len();
    let first_guess = |node| Reverse((importance(0, graph.links(node).len(), 0), node));
    let mut contraction = Contraction {
        levels: try_collect((0..count).map(|_| 0))?,
        waiting: try_collect((0..count as Node).map(first_guess))?.into(),
        trial: Trial::new(graph, scale, budget)?,
        graph,
    };
    while !contraction.fits_table(budget) && contraction.take_out_next()?.is_some() {}
    let summit = try_collect(contraction.waiting.iter().map(|&Reverse((_, node))| node))?;
    let fits_table = contraction.fits_table(budget);
    if fits_table {
        contraction.add_express_links(budget)?;
    }
    for &node in &summit {
        contraction.levels[node as usize] = SUMMIT;
    }
    Ok(Outcome { levels: contraction.levels, summit: summit.len(), fits_table })
}

struct Contraction<'a> {
    graph: &'a mut Graph,
    /// One more than the highest level among each corner's neighbours that have gone.
    levels: Vec<u32>,
    /// The corners left, by their importance when it was last worked out.
    waiting: BinaryHeap<Reverse<(usize, Node)>>,
    trial: Trial<'a>,
}

impl Contraction<'_> {
    fn fits_table(&self, budget: &Budget) -> bool {
        budget.fits_table(self.waiting.len(), self.graph.link_count())
    }

    /// Takes out the least important corner, unless the budget is spent.
    fn take_out_next(&mut self) -> Result<Option<Node>> {
        while let Some(Reverse((_, node))) = self.waiting.pop() {
            self.trial.drop_spare_links(self.graph, node);
            let is_affordable = self.trial.find_shortcuts(self.graph, node)?;
            let (level, links) = (self.levels[node as usize], self.graph.links(node).len());
            let importance = importance(level, links, self.trial.shortcuts.len());
            let is_due = self.waiting.peek().is_none_or(|next| importance <= next.0.0 + SLACK);
            if is_affordable && is_due {
                self.take_out(node)?;
                return Ok(Some(node));
            }
            self.waiting.push(Reverse((importance, node)));
            if !is_affordable {
                break;
            }
        }
        Ok(None)
    }

    /// Replaces the links to `node` by the shortcuts just found for it.
    fn take_out(&mut self, node: Node) -> Result<()> {
        let (graph, above) = (&mut *self.graph, self.levels[node as usize] + 1);
        for place in 0..graph.links(node).len() {
            let neighbour = graph.links(node)[place].to;
            graph.remove(neighbour, node);
            self.levels[neighbour as usize] = self.levels[neighbour as usize].max(above);
        }
        for &(from, link) in &self.trial.shortcuts {
            for (from, to) in [(from, link.to), (link.to, from)] {
                graph.remove(from, to);
                graph.add(from, Link { to, ..link })?;
            }
        }
        Ok(())
    }

    /// Contracts the summit too, as far as that is cheap, and then puts its corners back. The
    /// shortcuts stay, so that routes cross it in a few long links.
    fn add_express_links(&mut self, budget: &Budget) -> Result<()> {
        let mut gone = Vec::new();
        while self.trial.work < budget.work / 8
            && self.waiting.peek().is_some_and(|next| self.graph.links(next.0.1).len() <= 24)
            && let Some(node) = self.take_out_next()?
        {
            gone.push(node);
        }
        for node in gone.into_iter().rev() {
            for place in 0..self.graph.links(node).len() {
                let link = self.graph.links(node)[place];
                self.graph.add(link.to, Link { to: node, ..link })?;
            }
        }
        Ok(())
    }
}
