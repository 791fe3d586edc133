//! The steps that the scalar kernel has yet to try, and the loop that tries them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cells::Cells;
use crate::costs::Number;
use crate::moves::Prices;
use crate::terrain::Terrain;

/// A step is the index of the cell left, shifted by this, and its direction.
const WAY_BITS: u32 = 3;
/// With no more steps than this waiting, the processor has little to overlap.
const NARROW: usize = 2;
/// The most steps taken at one turn, so that the rest of the front does not fall far behind.
const LONGEST_RUN: usize = 64;

/// For each set of exits, its directions in order.
static WAYS: [[u8; 8]; 256] = {
    let mut ways = [[0; 8]; 256];
    let mut exits = 0usize;
    while exits < 256 {
        let (mut rest, mut n) = (exits, 0);
        while rest != 0 {
            ways[exits][n] = rest.trailing_zeros() as u8;
            (rest, n) = (rest & (rest - 1), n + 1);
        }
        exits += 1;
    }
    ways
};

#[derive(Default)]
pub(super) struct Front {
    /// `steps[head..tail]` wait their turn, first in, first out.
    steps: Vec<u64>,
    head: usize,
    tail: usize,
    /// Cells whose totals were past the threshold, as [`Front::key`] and index.
    later: BinaryHeap<Reverse<(i64, u32)>>,
    /// How many cells have been reached.
    pub reached: usize,
    /// How many times a cell has had its steps queued.
    pub expanded: usize,
}

/// What a step costs in one search.
pub(super) struct Rules<'a, L> {
    pub terrain: &'a Terrain<'a>,
    pub strides: [isize; 8],
    pub prices: Prices<L>,
    /// The price of a straight and of a diagonal step, if all open cells cost the same.
    pub uniform: [L; 2],
}

impl Front {
    pub fn clear(&mut self) {
        (self.head, self.tail, self.reached, self.expanded) = (0, 0, 0, 0);
        self.later.clear();
    }

    pub fn has_steps(&self) -> bool {
        self.head < self.tail
    }

    /// An integer that sorts as `total` does.
    #[inline(always)]
    fn key<L: Number>(total: L) -> i64 {
        let bits = total.to_f64().to_bits() as i64;
        if bits < 0 { bits ^ i64::MAX } else { bits }
    }

    #[inline(never)]
    pub fn put_off<L: Number>(&mut self, index: usize, total: L) {
        self.later.push(Reverse((Self::key(total), index as u32)));
    }

    /// Puts off every cell that has steps waiting.
    pub fn put_off_all<L: Number>(&mut self, cells: &Cells<L>) {
        let mut last = usize::MAX;
        while self.has_steps() {
            let index = (self.steps[self.head] >> WAY_BITS) as usize;
            if std::mem::replace(&mut last, index) != index {
                self.put_off(index, cells.totals[index]);
            }
            self.head += 1;
        }
    }

    /// The cell with the least total among those put off.
    #[inline(always)]
    pub fn least<L: Number>(&mut self, cells: &Cells<L>) -> Option<(usize, L)> {
        loop {
            let &Reverse((key, index)) = self.later.peek()?;
            let total = cells.totals[index as usize];
            if Self::key(total) == key {
                return Some((index as usize, total));
            }
            self.later.pop();
        }
    }

    /// Queues the steps of the cells put off whose totals are at most `threshold`.
    #[inline(always)]
    pub fn resume<L: Number>(&mut self, cells: &Cells<L>, threshold: L) {
        while let Some((index, _)) = self.least(cells).filter(|least| least.1 <= threshold) {
            self.later.pop();
            self.expand(index, cells.exits[index]);
        }
    }

    #[inline(always)]
    pub fn expand(&mut self, index: usize, exits: u8) {
        self.make_room(1);
        self.tail += write_steps::<8>(&mut self.steps[self.tail..], index, exits);
        self.expanded += 1;
    }

    #[inline(always)]
    fn make_room(&mut self, cells: usize) {
        if self.tail + 8 * cells > self.steps.len() {
            self.steps.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
            self.steps.resize(self.steps.len().max(2 * self.tail + 8 * cells), 0);
        }
    }

    /// Tries up to `count` steps. Cells that they lower to at most `threshold` queue their own.
    ///
    /// In a maze no branch on a step's outcome could be predicted, so there is none.
    #[inline(always)]
    pub fn advance<L: Number, const WAYS: usize, const UNIFORM: bool>(
        &mut self,
        cells: &mut Cells<L>,
        rules: &Rules<L>,
        threshold: L,
        count: usize,
    ) {
        self.make_room(count);
        let mut steps = std::mem::take(&mut self.steps);
        let (mut head, mut tail, mut reached, mut expanded) = (self.head, self.tail, 0, 0);
        let last = head + count;
        while head < tail.min(last) {
            let (mut from, way) = ((steps[head] >> WAY_BITS) as usize, steps[head] as usize % WAYS);
            head += 1;
            let mut total = cells.totals[from];
            // Along a straight passage, skipping the queue takes a trip through memory off each step.
            let mut run = if tail - head < NARROW { LONGEST_RUN } else { 0 };
            loop {
                let to = from.wrapping_add_signed(rules.strides[way]);
                cells.touch(rules.terrain, to);
                let price = if UNIFORM {
                    rules.uniform[way / 4]
                } else {
                    rules.prices.step(cells.costs[from], cells.costs[to], way >= 4)
                };
                let (old, arrival) = (cells.totals[to], total.plus(price));
                let (lower, near) = (arrival < old, arrival <= threshold);
                cells.totals[to] = std::hint::select_unpredictable(lower, arrival, old);
                reached += usize::from(old == L::FAR);
                expanded += usize::from(lower & near);
                let exits = cells.exits[to] & !(1 << (way ^ 1));
                if run > 0 && lower && near && exits == 1 << way {
                    (from, total, run) = (to, arrival, run - 1);
                    continue;
                }
                if !near && lower {
                    self.put_off(to, arrival);
                }
                tail += write_steps::<WAYS>(
                    &mut steps[tail..],
                    to,
                    std::hint::select_unpredictable(lower & near, exits, 0),
                );
                break;
            }
        }
        (self.steps, self.head, self.tail) = (steps, head, tail);
        self.reached += reached;
        self.expanded += expanded;
    }
}

/// Writes a step for each of `exits`, and perhaps rubbish after them, and returns their number.
#[inline(always)]
fn write_steps<const MOST: usize>(steps: &mut [u64], index: usize, exits: u8) -> usize {
    for (step, way) in steps[..MOST].iter_mut().zip(WAYS[usize::from(exits)]) {
        *step = (index as u64) << WAY_BITS | u64::from(way);
    }
    exits.count_ones() as usize
}
