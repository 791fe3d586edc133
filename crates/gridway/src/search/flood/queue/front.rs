//! The steps that the scalar kernel has yet to try, and the loop that tries them.

use super::cells::{Cells, Count};
use super::radix::{RadixHeap, bits_apart, key};

use crate::moves::Prices;
use crate::terrain::Terrain;

/// A step is the index of the cell left, shifted by this, and its direction.
const WAY_BITS: u32 = 3;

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
    steps: Steps,
    /// Cells whose totals were past the threshold.
    pub later: RadixHeap,
    /// How many cells have been reached.
    pub reached: usize,
    /// How many times a cell has had its steps queued.
    pub expanded: usize,
}

/// `all[head..tail]` wait their turn, first in, first out.
#[derive(Default)]
struct Steps {
    all: Vec<u64>,
    head: usize,
    tail: usize,
}

impl Steps {
    #[inline(always)]
    fn make_room(&mut self, cells: usize) {
        if self.tail + 8 * cells > self.all.len() {
            self.all.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
            self.all.resize(self.all.len().max(2 * self.tail + 8 * cells), 0);
        }
    }
}

/// What a step costs in one search.
pub(super) struct Rules<'a, L> {
    pub terrain: &'a Terrain<'a>,
    pub strides: [isize; 8],
    pub prices: Prices<L>,
    /// The price of a straight and of a diagonal step, if all open cells cost the same.
    pub uniform: [L; 2],
}

impl<L: Count> Rules<'_, L> {
    #[inline(always)]
    fn price<const UNIFORM: bool>(
        &self,
        costs: &[L::Cost],
        from: usize,
        to: usize,
        way: usize,
    ) -> L {
        if UNIFORM {
            self.uniform[way / 4]
        } else {
            self.prices.step(costs[from].into(), costs[to].into(), way >= 4)
        }
    }
}

impl Front {
    /// Empties it, for totals of at least `floor`.
    pub fn reset(&mut self, floor: f64) {
        (self.steps.head, self.steps.tail, self.reached, self.expanded) = (0, 0, 0, 0);
        self.later.reset(key(floor));
    }

    pub fn has_steps(&self) -> bool {
        self.steps.head < self.steps.tail
    }

    /// Puts off every cell that has steps waiting, and returns how many bits apart their keys are.
    pub fn put_off_all<L: Count>(&mut self, cells: &Cells<L>) -> u32 {
        let (mut least, mut most) = (u64::MAX, 0);
        for steps in self.steps.all[self.steps.head..self.steps.tail]
            .chunk_by(|a, b| a >> WAY_BITS == b >> WAY_BITS)
        {
            let index = steps[0] >> WAY_BITS;
            let key = key(cells.totals[index as usize].to_f64());
            self.later.push(key, index as u32);
            (least, most) = (least.min(key), most.max(key));
        }
        self.steps.head = self.steps.tail;
        bits_apart(0, most.saturating_sub(least))
    }

    /// Queues the steps of the cells put off whose keys are within `bits` of the least.
    #[inline(always)]
    pub fn resume<L: Count>(&mut self, cells: &Cells<L>, bits: u32) {
        let (steps, expanded) = (&mut self.steps, &mut self.expanded);
        self.later.take(
            bits,
            #[inline(always)]
            |put_off_at, index| {
                let index = index as usize;
                if key(cells.totals[index].to_f64()) == put_off_at {
                    steps.make_room(1);
                    steps.tail +=
                        write_steps::<8>(&mut steps.all[steps.tail..], index, cells.exits[index]);
                    *expanded += 1;
                }
            },
        );
    }

    /// Tries about `count` steps. Cells that they lower to at most `threshold` queue their own.
    #[inline(always)]
    pub fn advance<L: Count, const WAYS: usize, const UNIFORM: bool>(
        &mut self,
        cells: &mut Cells<L>,
        rules: &Rules<L>,
        threshold: L,
        count: usize,
    ) {
        // After a long straight run, only a few steps are needed to round the corner to the next.
        let count = if self.run_straight::<L, UNIFORM>(cells, rules, threshold, count) >= 16 {
            4
        } else {
            count
        };
        self.steps.make_room(count);
        let last = self.steps.head + count;
        while let Some(unloaded) = self.try_steps::<L, WAYS, UNIFORM>(cells, rules, threshold, last)
        {
            cells.touch(rules.terrain, unloaded);
        }
    }

    /// The hot loop. It stops before step `last`, or at a cell that is not loaded, which it returns.
    ///
    /// No branch depends on where a maze turns or forks, since none could be predicted.
    #[inline(always)]
    fn try_steps<L: Count, const WAYS: usize, const UNIFORM: bool>(
        &mut self,
        cells: &mut Cells<L>,
        rules: &Rules<L>,
        threshold: L,
        last: usize,
    ) -> Option<usize> {
        let exits = &*cells.exits;
        let (totals, costs) = (
            &mut cells.totals[..exits.len()],
            &cells.costs[..if UNIFORM { 0 } else { exits.len() }],
        );
        let (steps, mut head, mut tail) =
            (&mut self.steps.all[..], self.steps.head, self.steps.tail);
        let (mut unloaded, mut stale, mut idle) = (None, 0, 0);
        while head < tail && head < last {
            let (from, way) = ((steps[head] >> WAY_BITS) as usize, steps[head] as usize % WAYS);
            let to = from.wrapping_add_signed(rules.strides[way]);
            if exits[to] == 0 {
                unloaded = Some(to);
                break;
            }
            head += 1;
            let arrival = totals[from] + rules.price::<UNIFORM>(costs, from, to, way);
            if totals[to] != L::FAR {
                stale += 1;
                if arrival >= totals[to] {
                    idle += 1;
                    continue;
                }
            }
            totals[to] = arrival;
            if arrival > threshold {
                self.later.push(key(arrival.to_f64()), to as u32);
                idle += 1;
                continue;
            }
            tail += write_steps::<WAYS>(&mut steps[tail..], to, exits[to] & !(1 << (way ^ 1)));
        }
        self.reached += head - self.steps.head - stale;
        self.expanded += head - self.steps.head - idle;
        (self.steps.head, self.steps.tail) = (head, tail);
        unloaded
    }

    /// Moves each step of a narrow front along a straight passage, up to `most` cells, and returns
    /// how many it passed. A lone step would otherwise wait for its own trip through the queue.
    #[inline(always)]
    fn run_straight<L: Count, const UNIFORM: bool>(
        &mut self,
        cells: &mut Cells<L>,
        rules: &Rules<L>,
        threshold: L,
        most: usize,
    ) -> usize {
        let (steps, mut passed) = (&mut self.steps.all[self.steps.head..self.steps.tail], 0);
        if steps.len() > 2 {
            return 0;
        }
        for step in steps {
            let (mut from, way) = ((*step >> WAY_BITS) as usize, *step as usize % 8);
            let (stride, through, mut total) =
                (rules.strides[way], 1 << way | 1 << (way ^ 1), cells.totals[from]);
            for _ in 0..most {
                let to = from.wrapping_add_signed(stride);
                if cells.exits[to] != through || cells.totals[to] != L::FAR {
                    break;
                }
                total = total + rules.price::<UNIFORM>(cells.costs, from, to, way);
                if total > threshold {
                    break;
                }
                (cells.totals[to], from, passed) = (total, to, passed + 1);
            }
            *step = (from as u64) << WAY_BITS | way as u64;
        }
        self.reached += passed;
        self.expanded += passed;
        passed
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
