//! The scalar kernel, for strips, corridors and other maps on which tiles would repeat too often.
//!
//! It works in phases. Cells up to a threshold are expanded first in, first out, which is far
//! cheaper than a heap and just as good where few ways compete; the others wait in a heap. The
//! threshold's lead grows while little work is repeated, and falls to nothing, which is Dijkstra's
//! method, once the repeats outnumber the cells. So the worst case is O(n log n).

mod cells;
mod front;
mod radix;

use std::cell::RefCell;

use self::cells::{BLOCK, Cells, Memory};
use self::front::{Front, Price, Rules};
use super::units::Units;
use super::{Flood, KEPT_BYTES, Totals, within};
use crate::cell::Shape;

use crate::costs::{Base, Number, with_values};
use crate::effort::Effort;
use crate::moves::Prices;
use crate::simd::vectorised;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Direction, Result, for_each_parallel};

/// Cells expanded between reports of progress.
const REPORT_EVERY: usize = 1 << 17;

/// The most low bits of a key that one phase spans: those of a float's fraction, so up to double
/// the least total.
const OCTAVE: u32 = f64::MANTISSA_DIGITS - 1;

thread_local!(static SPARE: RefCell<(Memory, Front)> = RefCell::default());

/// The totals that the queue found. Dropping them hands the memory to the thread's next search.
pub(super) struct Reached<L: Number> {
    memory: Memory,
    front: Front,
    shape: Shape,
    units: Units<L>,
}

/// Searches in `units`, in which no total may overflow.
pub(super) fn search<L: Number>(flood: &Flood, units: Units<L>) -> Result<Reached<L>> {
    let (terrain, (memory, front)) =
        (flood.terrain, SPARE.try_with(RefCell::take).unwrap_or_default());
    let mut found = Reached { memory, front, shape: terrain.shape, units };
    found.memory.reset::<L>(terrain)?;
    found.front.reset(units.count(flood.least_offset()));
    let rules = Rules::new(terrain);
    let (cells, front) = (&mut found.memory.cells(terrain), &mut found.front);
    seed(flood, &units, cells, front);
    run(flood, &units, &rules, cells, front)?;
    Ok(found)
}

fn seed<L: Number>(flood: &Flood, units: &Units<L>, cells: &mut Cells<L>, front: &mut Front) {
    for (cell, offset) in flood.seeds() {
        let (index, count) = (flood.terrain.shape.index(cell), L::from_f64(units.count(offset)));
        cells.touch(flood.terrain, index);
        if count < cells.totals[index] {
            front.reached += usize::from(cells.totals[index] == L::FAR);
            cells.totals[index] = count;
            front.later.push(radix::key(count.to_f64()), index as u32);
        }
    }
}

/// [`Front::advance`], compiled for one way of pricing steps.
fn advance_with<L: Number>(
    front: &mut Front,
    cells: &mut Cells<L>,
    rules: &Rules,
    price: impl Price<L>,
    threshold: L,
    count: usize,
) {
    vectorised!(if rules.terrain.moves.has_diagonals() {
        front.advance::<L, 8>(cells, rules, price, threshold, count);
    } else {
        front.advance::<L, 4>(cells, rules, price, threshold, count);
    });
}

fn advance<L: Number>(
    front: &mut Front,
    cells: &mut Cells<L>,
    rules: &Rules,
    prices: Prices<L>,
    threshold: L,
    count: usize,
) {
    if let Some(cost) = rules.terrain.summary.uniform().map(L::from_f64) {
        let steps = [false, true].map(|diagonal| prices.step(cost, cost, diagonal));
        advance_with(
            front,
            cells,
            rules,
            move |_: &[L], _, _, way: usize| steps[way / 4],
            threshold,
            count,
        );
    } else if let Some(stored) = rules.terrain.stored_costs() {
        with_values!(stored, costs => {
            let costs: &[_] = costs;
            let price = move |_: &[L], from: usize, to: usize, way| prices.step(costs[from].convert_open(), costs[to].convert_open(), way >= 4);
            advance_with(front, cells, rules, price, threshold, count);
        });
    } else {
        let price = move |costs: &[L], from: usize, to: usize, way| {
            prices.step(costs[from], costs[to], way >= 4)
        };
        advance_with(front, cells, rules, price, threshold, count);
    }
}

fn run<L: Number>(
    flood: &Flood,
    units: &Units<L>,
    rules: &Rules,
    cells: &mut Cells<L>,
    front: &mut Front,
) -> Result<()> {
    let (terrain, shape) = (flood.terrain, flood.terrain.shape);
    // A phase takes the totals whose keys agree with its least but for this many low bits.
    let mut bits = OCTAVE;
    let (mut threshold, mut bound) = (f64::NEG_INFINITY, units.bound(flood, f64::INFINITY));
    let (mut phase, mut next_look, mut next_report) = ((0, 0), 0, REPORT_EVERY);
    loop {
        if front.expanded >= next_look && !flood.goals.is_empty() {
            next_look = front.expanded + flood.goals.len();
            let goals = flood.goals.iter().map(|&goal| shape.index(goal));
            let loaded = goals.filter(|goal| cells.is_loaded[goal / BLOCK] != 0);
            bound = units.bound(
                flood,
                loaded.fold(f64::INFINITY, |best, goal| best.min(cells.totals[goal].to_f64())),
            );
        }
        if front.expanded > next_report {
            next_report = front.expanded + REPORT_EVERY;
            flood
                .effort
                .report(front.reached as f64 / (shape.cells() - terrain.summary.walls) as f64)?;
        }
        let (reached, expanded) = (front.reached - phase.0, front.expanded - phase.1);
        let wasteful = front.expanded > 2 * front.reached + 64;
        if front.has_steps() && wasteful && threshold > f64::NEG_INFINITY {
            bits = bits.min(front.put_off_all(cells, rules)).saturating_sub(1);
        }
        if !front.has_steps() {
            let Some(least) = front.later.least().filter(|&least| least <= radix::key(bound))
            else {
                return Ok(());
            };
            bits = if 4 * expanded <= 5 * reached + 16 {
                (bits + 1).min(OCTAVE)
            } else {
                bits.saturating_sub(1)
            };
            // Cells past the bound stay in the heap.
            let to_bound = if bound.is_finite() {
                radix::bits_apart(least, radix::key(bound)).saturating_sub(1)
            } else {
                bits
            };
            let top = least | ((1 << bits) - 1);
            threshold = if wasteful { f64::NEG_INFINITY } else { radix::total(top) };
            phase = (front.reached, front.expanded);
            front.resume(cells, rules, if wasteful { 0 } else { bits.min(to_bound) });
        }
        let threshold = L::at_most(threshold.min(bound));
        let count = (32 + front.expanded / 8).min(512);
        advance(front, cells, rules, units.prices, threshold, count);
    }
}

impl<L: Number> Totals for Reached<L> {
    fn total(&self, cell: Cell) -> f64 {
        let ((totals, _, is_loaded), index) = (self.memory.view::<L>(), self.shape.index(cell));
        if is_loaded[index / BLOCK] == 0 { f64::INFINITY } else { self.units.total(totals[index]) }
    }

    fn area(&self) -> usize {
        self.memory.loaded.len() * BLOCK
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(usize, &[f64])) {
        let (counts, mut run) = (&self.memory.view::<L>().0[..self.shape.cells()], [0.0; BLOCK]);
        for start in self.memory.loaded.iter().map(|&block| block as usize * BLOCK) {
            let counts = &counts[start..counts.len().min(start + BLOCK)];
            vectorised!(
                run.iter_mut()
                    .zip(counts)
                    .for_each(|(total, &count)| *total = self.units.total(count))
            );
            visit(start, &run[..counts.len()]);
        }
    }

    fn take_all(&mut self, limit: f64, effort: Effort) -> Result<Buffer<f64>> {
        let (cells, units) = (self.shape.cells(), self.units);
        let in_place = size_of::<L>() == size_of::<f64>() && self.memory.totals.len() == cells;
        let mut all = if in_place {
            std::mem::take(&mut self.memory.totals)
        } else {
            Buffer::to_overwrite(cells)?
        };
        let (counts, _, is_loaded) = self.memory.view::<L>();
        const PART: usize = 1 << 18;
        for_each_parallel(
            effort.for_cells(cells).threads,
            all.chunks_mut(PART).enumerate(),
            |(part, all)| {
                vectorised!(
                    for (block, out) in (part * PART / BLOCK..).zip(all.chunks_mut(BLOCK)) {
                        if is_loaded[block] == 0 {
                            out.fill(f64::INFINITY);
                        } else if in_place {
                            for total in out {
                                *total = within(*total, limit);
                            }
                        } else {
                            for (total, &count) in out.iter_mut().zip(&counts[block * BLOCK..]) {
                                *total = within(units.total(count), limit);
                            }
                        }
                    }
                );
            },
        );
        Ok(all)
    }

    fn trace(&self, tracer: &Tracer, end: Cell) -> Vec<Cell> {
        let ((totals, exits, is_loaded), shape, units) =
            (self.memory.view::<L>(), self.shape, self.units);
        let total = |cell| {
            let index = shape.index(cell);
            if is_loaded[index / BLOCK] == 0 { f64::INFINITY } else { units.total(totals[index]) }
        };
        let (strides, least) = (shape.strides(), L::at_most(units.count(tracer.largest_offset)));
        let along_corridor = |mut cell: Cell, mut heading: Direction, points: &mut Vec<Cell>| {
            let mut index = shape.index(cell);
            loop {
                let onward = exits[index] & !(1 << (heading as u8 ^ 1));
                let way = onward.trailing_zeros() as usize % 8;
                let next = index.wrapping_add_signed(strides[way]);
                if !onward.is_power_of_two()
                    || totals[index] <= least
                    || totals[next] >= totals[index]
                {
                    return (cell, heading);
                }
                // Writing first and dropping after needs no branch on whether this is a turn.
                points.push(cell);
                points.truncate(points.len() - usize::from(way == heading as usize));
                heading = Direction::ALL[way];
                (cell, index) = (cell.step(heading), next);
            }
        };
        tracer.trace_with(end, total, along_corridor)
    }
}

impl<L: Number> Drop for Reached<L> {
    fn drop(&mut self) {
        if self.area() * (size_of::<L>() + 1) <= KEPT_BYTES {
            let spare = (std::mem::take(&mut self.memory), std::mem::take(&mut self.front));
            let _ = SPARE.try_with(|place| place.replace(spare));
        }
    }
}
