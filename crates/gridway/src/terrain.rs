//! The cells as one query sees them.

use std::sync::Arc;

use crate::cell::Shape;
use crate::costs::{Costs, Number, Summary};
use crate::moves::Prices;
use crate::{Cell, Grid, Moves, Travel, Zones};

/// A grid's costs with a query's zones laid over them, and its rules. Nothing is copied.
///
/// This is all that a kernel knows of the map.
#[derive(Clone)]
pub(crate) struct Terrain<'a> {
    pub shape: Shape,
    pub moves: Moves,
    pub cell_size: f64,
    /// Allows for penalties, but does not count forbidden cells as walls.
    pub summary: Summary,
    pub zones: Option<Arc<Zones>>,
    costs: &'a Costs,
    /// Every open cell is read as costing 1.
    flatten: bool,
}

impl<'a> Terrain<'a> {
    pub fn new(grid: &'a Grid, zones: Option<Arc<Zones>>) -> Self {
        let mut summary = grid.costs.summary;
        if let Some(zones) = &zones {
            let (most, whole) = zones.penalties();
            summary.add_penalties(most, whole);
        }
        let (shape, moves, cell_size) = (grid.shape(), grid.moves(), grid.cell_size());
        Self { shape, moves, cell_size, summary, zones, costs: &grid.costs, flatten: false }
    }

    /// The same walls, forbidden cells and directions, with every step costing 1.
    pub fn counting_steps(self) -> Self {
        let moves = Moves { diagonal: 1.0, step_cost: crate::StepCost::Entry, ..self.moves };
        let flatten = self.summary.uniform() != Some(1.0);
        Self { moves, cell_size: 1.0, summary: self.summary.flattened(), flatten, ..self }
    }

    pub fn prices(&self, travel: Travel) -> Prices {
        Prices::new(self.moves, self.cell_size, travel)
    }

    /// The cost of `cell`: infinite for a wall, a forbidden cell or one outside the grid.
    #[inline]
    pub fn cost(&self, cell: Cell) -> f64 {
        if !self.shape.contains(cell) {
            return f64::INFINITY;
        }
        let index = self.shape.index(cell);
        let cost =
            self.costs.get(index) + self.zones.as_ref().map_or(0.0, |zones| zones.extra(index));
        if self.flatten && cost.is_finite() { 1.0 } else { cost }
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.cost(cell).is_finite()
    }

    /// Whether, by a fixed sample, nearly all open cells are in passages one cell wide.
    pub fn is_mostly_corridors(&self) -> bool {
        const SAMPLES: u64 = 96;
        if self.summary.walls < self.shape.cells() / 3 {
            return false;
        }
        // Multiples of these two irrationals spread evenly, and fall in step with no pattern.
        let spread = |n: u64, step: u64, cells: usize| (((n * step % (1 << 32)) * cells as u64) >> 32) as usize;
        let is_open = |x, y| self.costs.get(self.shape.index(Cell::new(x, y))).is_finite();
        let (mut open, mut roomy) = (0, 0);
        for n in 1..=SAMPLES {
            let (x, y) = (spread(n, 0xc13f_a9a9, self.shape.width - 1), spread(n, 0x91e1_0da5, self.shape.height - 1));
            if is_open(x, y) {
                open += 1;
                roomy += usize::from(is_open(x + 1, y + 1) && is_open(x + 1, y) && is_open(x, y + 1));
                if roomy > 3 {
                    return false;
                }
            }
        }
        open > 12 * roomy + 8
    }

    /// Fills `out` with the costs from index `start` on, with `T::FAR` for closed cells.
    ///
    /// `T` must hold every open cell's cost exactly.
    #[inline(always)]
    pub fn read<T: Number>(&self, start: usize, out: &mut [T]) {
        if self.flatten {
            return self.read_flat(start, out);
        }
        self.costs.read(start, out);
        if let Some(zones) = &self.zones {
            zones.for_each_run(start..start + out.len(), |run, extra| {
                let extra = T::from_f64(extra);
                out[run.start - start..run.end - start]
                    .iter_mut()
                    .for_each(|cost| *cost = cost.plus(extra));
            });
        }
    }

    /// Fills `out` from index `start` on with 1 for open cells and `T::FAR` for closed ones.
    #[inline(always)]
    pub fn read_flat<T: Number>(&self, start: usize, out: &mut [T]) {
        self.costs.read_flat(start, out);
        if let Some(zones) = &self.zones {
            zones.for_each_run(start..start + out.len(), |run, extra| {
                if extra.is_infinite() {
                    out[run.start - start..run.end - start].fill(T::FAR);
                }
            });
        }
    }
}
