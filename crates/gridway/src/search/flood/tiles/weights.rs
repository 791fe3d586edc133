//! From a tile's ground to the price of each step in it.

use fearless_simd::prelude::*;

use super::layout::{Lane, Layout, Padded, WIDE};
use super::store::Tile;
use super::{Ground, Job};
use crate::costs::Window;
use crate::moves::Prices;
use crate::simd::{apart, unrolled};
use crate::{Corners, Direction};

/// What each step into a cell of a tile costs; `FAR` if it is not allowed.
#[derive(Clone, Copy)]
pub(super) enum Weights<'a, L> {
    /// Four directions, and one weight for each cell whichever way it is entered.
    Entry(&'a [L]),
    /// For each vector of the tile, one of weights for each of four directions.
    Four(&'a [L]),
    /// The same for eight.
    Eight(&'a [L]),
    /// For each cell, the one direction from which a step is allowed, and free; and whether any is
    /// diagonal.
    Links(&'a [L], bool),
}

impl<S: Simd, L: Lane> Layout<S, L> {
    /// Reads what `tile` stands on into vectors, with `FAR` outside the grid.
    #[inline(always)]
    pub fn load(self, job: &Job<L>, tile: Tile, ground: &mut [L]) {
        let window = Window {
            shape: job.tiling.shape,
            cells: job.tiling.cells(tile),
            side: L::SIDE,
            row_start: Self::plain_row,
        };
        let ground = &mut ground[..Self::CELLS];
        if window.cells.x.len() < L::SIDE || window.cells.y.len() < L::SIDE {
            ground.fill(L::FAR);
        }
        match job.ground {
            Ground::Costs(terrain, _) => terrain.read_window(&window, ground),
            Ground::Links(links, _) => window.copy(links, ground, L::from_byte),
        }
        self.shuffle(ground);
    }

    /// The weights for a loaded tile, using `room` if they are not the costs themselves.
    #[inline(always)]
    pub fn weigh<'a>(self, job: &Job<L>, ground: &'a [L], room: &'a mut [L]) -> Weights<'a, L> {
        let (ground, diagonals) = (&ground[..Self::CELLS], job.moves.has_diagonals());
        match job.ground {
            Ground::Costs(_, prices)
                if !diagonals && prices.leave[0] == L::default() && prices.enter[0] == L::ONE =>
            {
                return Weights::Entry(ground);
            }
            Ground::Costs(_, prices) if diagonals && prices.leave[0] == L::default() => apart(
                self.simd,
                #[inline(always)]
                || self.price_steps::<8, false>(ground, prices, job.moves.corners, room),
            ),
            Ground::Costs(_, prices) if diagonals => apart(
                self.simd,
                #[inline(always)]
                || self.price_steps::<8, true>(ground, prices, job.moves.corners, room),
            ),
            Ground::Costs(_, prices) => apart(
                self.simd,
                #[inline(always)]
                || self.price_steps::<4, true>(ground, prices, job.moves.corners, room),
            ),
            Ground::Links(..) => return Weights::Links(ground, diagonals),
        }
        if diagonals { Weights::Eight(room) } else { Weights::Four(room) }
    }

    #[inline(always)]
    fn price_steps<const WAYS: usize, const PAYS_TO_LEAVE: bool>(
        self,
        costs: &[L],
        prices: Prices<L>,
        corners: Corners,
        weights: &mut [L],
    ) {
        let (mut north, mut row) =
            (self.pad(self.row_after::<-1>(costs, 0)), self.pad(self.row(costs, 0)));
        for y in 0..Self::HIGH {
            let south = self.pad(self.row_after::<1>(costs, y));
            let rows = [&north, &row, &south];
            let weights =
                &mut weights[y * WIDE * WAYS * Self::LANES..][..WIDE * WAYS * Self::LANES];
            unrolled!(x in 0..WIDE => self.price_cell::<WAYS, PAYS_TO_LEAVE>(rows, x, prices, corners, weights));
            (north, row) = (row, south);
        }
    }

    /// Prices the steps into column `x` of the middle row.
    #[inline(always)]
    fn price_cell<const WAYS: usize, const PAYS_TO_LEAVE: bool>(
        self,
        rows: [&Padded<S, L>; 3],
        x: usize,
        prices: Prices<L>,
        corners: Corners,
        weights: &mut [L],
    ) {
        let (entered, far) = (rows[1][x + 1], self.far());
        unrolled!(way in 0..WAYS => {
            let (dx, dy) = Direction::ALL[way].offset();
            let (from_x, from_row) = (x + (1 + dx) as usize, rows[(1 + dy) as usize]);
            let (mut price, mut allowed) = (entered * prices.enter[way / 4], entered.simd_lt(far));
            if const { PAYS_TO_LEAVE } {
                price = from_row[from_x] * prices.leave[way / 4] + price;
                allowed &= from_row[from_x].simd_lt(far);
            }
            if way >= 4 {
                let sides = (from_row[x + 1].simd_lt(far), rows[1][from_x].simd_lt(far));
                allowed &= corners.passes(sides.0, sides.1, allowed);
            }
            self.set(weights, x * WAYS + way, allowed.select(price, far));
        });
    }
}
