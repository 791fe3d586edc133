//! The cells as one query sees them.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::cell::Shape;
use crate::costs::{Base, Costs, Number, Summary, Window};
use crate::moves::Prices;
use crate::numbers::TOLERANCE;
use crate::{Cell, Direction, Grid, Moves, Rect, Travel, Zones};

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

    /// Prices for tracing back, lowered a little so that rounding cannot hide a tie.
    ///
    /// The slack is a share of each step, not of the total, so it cannot add up along a route, and
    /// it is too small to make two whole numbers equal.
    pub fn lenient_prices(&self, travel: Travel) -> Prices {
        let Prices { leave, enter } = self.prices(travel);
        let share = 1.0 - TOLERANCE.min(0.1 / (self.summary.most * self.cell_size));
        Prices {
            leave: leave.map(|factor| factor * share),
            enter: enter.map(|factor| factor * share),
        }
    }

    /// The cost of `cell`: infinite for a wall, a forbidden cell or one outside the grid.
    #[inline(always)]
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
        let spread = |n: u64, step: u64, cells: usize| {
            (((n * step % (1 << 32)) * cells as u64) >> 32) as usize
        };
        let is_open = |x, y| self.costs.get(self.shape.index(Cell::new(x, y))).is_finite();
        let (mut open, mut roomy) = (0, 0);
        for n in 1..=SAMPLES {
            let (x, y) = (
                spread(n, 0xc13f_a9a9, self.shape.width - 1),
                spread(n, 0x91e1_0da5, self.shape.height - 1),
            );
            if is_open(x, y) {
                open += 1;
                roomy +=
                    usize::from(is_open(x + 1, y + 1) && is_open(x + 1, y) && is_open(x, y + 1));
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
            zones.apply(start, out);
        }
    }

    /// Fills `out` from index `start` on with 1 for open cells and `T::FAR` for closed ones.
    #[inline(always)]
    pub fn read_flat<T: Number>(&self, start: usize, out: &mut [T]) {
        self.costs.read_flat(start, out);
        if let Some(zones) = &self.zones {
            zones.close(start, out);
        }
    }

    /// [`Terrain::read`] for each row of `window`.
    #[inline(always)]
    pub fn read_window<T: Number>(&self, window: &Window<impl Fn(usize) -> usize>, out: &mut [T]) {
        self.costs.read_window(window, self.flatten, out);
        match &self.zones {
            Some(zones) if self.flatten || zones.penalties().0 == 0.0 => {
                window.for_each_row(
                    out,
                    #[inline(always)]
                    |start, row| zones.close(start, row),
                );
            }
            Some(zones) => window.for_each_row(
                out,
                #[inline(always)]
                |start, row| zones.apply(start, row),
            ),
            None => {}
        }
    }

    /// The grid's own array, if it holds the cost of every open cell as this query sees it.
    pub fn stored_costs(&self) -> Option<&'a Base> {
        let penalised = self.zones.as_ref().is_some_and(|zones| zones.penalties().0 > 0.0);
        self.costs.unpatched().filter(|_| !penalised && !self.flatten)
    }

    /// See [`Costs::prefetch`].
    #[inline(always)]
    pub fn prefetch(&self, cells: &Rect) {
        self.costs.prefetch(cells);
    }

    /// One bit for each of the `count <= 64` cells from index `start` on, set if the cell is open.
    #[inline(always)]
    pub fn open_bits<S: Simd>(&self, simd: S, start: usize, count: usize) -> u64 {
        let mut cells = [u8::FAR; 64];
        // A constant length compiles to whole vectors, with no loop.
        if count == 64 {
            self.read_flat(start, &mut cells);
        } else {
            self.read_flat(start, &mut cells[..count]);
        }
        u8x64::from_slice(simd, &cells).simd_eq(u8x64::splat(simd, 1)).to_bitmask()
    }

    /// Uses `read` on the rows above, at and below index `start`, each from one cell earlier.
    /// Places that have no index are left alone.
    #[inline(always)]
    pub fn read_around<T, const LEN: usize>(
        &self,
        start: usize,
        rows: &mut [[T; LEN]; 3],
        read: impl Fn(usize, &mut [T]),
    ) {
        let (width, cells) = (self.shape.width as isize, self.shape.cells() as isize);
        for (dy, row) in (-1..).zip(rows) {
            let first = start as isize + dy * width - 1;
            let inside = first.max(0)..(first + LEN as isize).min(cells);
            if !inside.is_empty() {
                read(
                    inside.start as usize,
                    &mut row[(inside.start - first) as usize..][..inside.len()],
                );
            }
        }
    }

    /// For `LEN` cells from index `start` on, a bit for each direction in which a step is allowed.
    /// Those of closed cells mean nothing. `PADDED` is `LEN + 2`.
    #[inline(always)]
    pub fn exits<const LEN: usize, const PADDED: usize>(&self, start: usize) -> [u8; LEN] {
        let mut rows = [[u8::FAR; PADDED]; 3];
        self.read_around(
            start,
            &mut rows,
            #[inline(always)]
            |start, out| self.read_flat(start, out),
        );
        let near = |dx: isize, dy: isize| &rows[(1 + dy) as usize][(1 + dx) as usize..][..LEN];
        let mut exits = [0; LEN];
        for &way in self.moves.directions() {
            let (dx, dy) = way.offset();
            // For a straight step the two sides are the step's own ends, which are open.
            let (to, one, other) = (near(dx, dy), near(dx, 0), near(0, dy));
            for n in 0..LEN {
                let passes =
                    self.moves.corners.passes(one[n] != u8::FAR, other[n] != u8::FAR, true);
                exits[n] |= if (to[n] != u8::FAR) & passes { 1 << way as u8 } else { 0 };
            }
        }
        // By index, a row's last cell is next to the following row's first.
        let width = self.shape.width;
        for (column, dx) in [(0, -1), (width - 1, 1)] {
            let barred = (-1..=1).fold(0, |bits, dy| bits | 1 << Direction::toward(dx, dy) as u8);
            if width == 1 {
                exits.iter_mut().for_each(|exits| *exits &= !barred);
            } else {
                let first = (column + width - start % width) % width;
                exits.iter_mut().skip(first).step_by(width).for_each(|exits| *exits &= !barred);
            }
        }
        exits
    }
}
