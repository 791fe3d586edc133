//! The scalar kernel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::flood::{Flood, Totals};
use crate::cell::Shape;
use crate::effort::Effort;
use crate::{Buffer, Cell, Result};

pub(super) struct Reached(Shape, Buffer<f64>);

pub(super) fn search(flood: &Flood) -> Result<Reached> {
    let (terrain, shape) = (flood.terrain, flood.terrain.shape);
    let prices = terrain.prices(flood.travel);
    let mut totals = Buffer::filled(shape.cells(), f64::INFINITY)?;
    let key =
        |total: f64| total.to_bits() as i64 ^ (((total.to_bits() as i64 >> 63) as u64) >> 1) as i64;
    let mut heap = BinaryHeap::new();
    for (cell, offset) in flood.seeds() {
        let index = shape.index(cell);
        totals[index] = totals[index].min(offset);
        heap.push(Reverse((key(offset), index)));
    }
    while let Some(Reverse((popped, index))) = heap.pop() {
        let (cell, total) = (shape.cell(index), totals[index]);
        if popped != key(total) || total > flood.limit {
            continue;
        }
        for &direction in terrain.moves.directions() {
            if terrain.moves.allows(cell, direction, |cell| terrain.is_open(cell)) {
                let next = cell.step(direction);
                let arrival = prices.arrive(
                    total,
                    terrain.cost(cell),
                    terrain.cost(next),
                    direction.is_diagonal(),
                );
                if arrival < totals[shape.index(next)] {
                    totals[shape.index(next)] = arrival;
                    heap.push(Reverse((key(arrival), shape.index(next))));
                }
            }
        }
    }
    Ok(Reached(shape, totals))
}

impl Totals for Reached {
    fn total(&self, cell: Cell) -> f64 {
        self.1[self.0.index(cell)]
    }

    fn area(&self) -> usize {
        self.0.cells()
    }

    fn for_each_run(&self, visit: &mut dyn FnMut(usize, &[f64])) {
        visit(0, &self.1);
    }

    fn take_all(&mut self, limit: f64, _: Effort) -> Result<Buffer<f64>> {
        self.1.iter_mut().filter(|total| **total > limit).for_each(|total| *total = f64::INFINITY);
        Ok(std::mem::take(&mut self.1))
    }
}
