//! The hot loop: relaxes one tile until nothing in it changes.

use fearless_simd::prelude::*;

use super::layout::{Lane, Layout, Row, WIDE, unroll};
use crate::moves::Prices;
use crate::{Corners, Direction};

/// What each step into a cell of a tile costs.
#[derive(Clone, Copy)]
pub(super) enum Weights<'a, L> {
    /// Four directions, and one weight for each cell whichever way it is entered.
    Entry(&'a [L]),
    /// For each vector of the tile, one of weights for each of four directions.
    Four(&'a [L]),
    /// The same for eight.
    Eight(&'a [L]),
}

impl<S: Simd, L: Lane> Layout<S, L> {
    /// Lowers `totals` until no step within the tile can, and returns the number of sweeps.
    ///
    /// `heading` is how many sides the news came from, eastwards and southwards.
    #[inline(always)]
    pub fn settle(self, totals: &mut [L], weights: Weights<L>, heading: (i8, i8)) -> usize {
        match weights {
            Weights::Entry(weights) => self.settle_with::<1>(totals, weights, heading),
            Weights::Four(weights) => self.settle_with::<4>(totals, weights, heading),
            Weights::Eight(weights) => self.settle_with::<8>(totals, weights, heading),
        }
    }

    #[inline(always)]
    fn settle_with<const WAYS: usize>(
        self,
        totals: &mut [L],
        weights: &[L],
        heading: (i8, i8),
    ) -> usize {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (totals, weights) =
                    (&mut totals[..Self::CELLS], &weights[..WAYS * Self::CELLS]);
                let mut sweeps = 0;
                loop {
                    // Sweep with the news; along an axis where it has no direction, take turns.
                    let east = heading.0 > 0 || (heading.0 == 0 && sweeps % 2 == 0);
                    let turn = if heading.0 == 0 { sweeps / 2 + sweeps } else { sweeps };
                    let south = heading.1 > 0 || (heading.1 == 0 && turn % 2 == 0);
                    let changed = match (east, south) {
                        (true, true) => self.sweep::<WAYS, 1, 1>(totals, weights),
                        (true, false) => self.sweep::<WAYS, 1, -1>(totals, weights),
                        (false, true) => self.sweep::<WAYS, -1, 1>(totals, weights),
                        (false, false) => self.sweep::<WAYS, -1, -1>(totals, weights),
                    };
                    sweeps += 1;
                    if !changed {
                        return sweeps;
                    }
                }
            },
        )
    }

    /// Offers every cell a step from each neighbour, moving by `DX` along rows and `DY` between
    /// them, and says whether any total fell.
    #[inline(always)]
    fn sweep<const WAYS: usize, const DX: isize, const DY: isize>(
        self,
        totals: &mut [L],
        weights: &[L],
    ) -> bool {
        let nth = |n: usize, count: usize, step: isize| if step > 0 { n } else { count - 1 - n };
        let back = if DY > 0 { Direction::North } else { Direction::South };
        let mut behind = self.row_beyond(totals, back);
        let mut row = self.row(totals, nth(0, Self::HIGH, DY));
        let mut changes = S::u8s::splat(self.simd, 0);
        for n in 0..Self::HIGH {
            let y = nth(n, Self::HIGH, DY);
            let ahead = if n + 1 < Self::HIGH {
                self.row(totals, nth(n + 1, Self::HIGH, DY))
            } else {
                self.row_beyond(totals, back.opposite())
            };
            let weights = &weights[y * WIDE * WAYS * Self::LANES..][..WIDE * WAYS * Self::LANES];
            unroll!(n in WIDE => {
                let x = nth(n, WIDE, DX);
                let old = row[x];
                let rows = if DY > 0 { [&behind, &row, &ahead] } else { [&ahead, &row, &behind] };
                row[x] = self.best_offer::<WAYS, DX, DY>(rows, x, weights);
                changes |= old.to_bytes() ^ row[x].to_bytes();
            });
            self.set_row(totals, y, row);
            (behind, row) = (row, ahead);
        }
        changes.simd_ne(0).any_true()
    }

    /// The least of a cell's total and each neighbour's plus the step from there.
    ///
    /// The neighbours that the sweep has only just written come last, so that little waits for them.
    #[inline(always)]
    fn best_offer<const WAYS: usize, const DX: isize, const DY: isize>(
        self,
        rows: [&Row<S, L>; 3],
        x: usize,
        weights: &[L],
    ) -> L::Vector<S> {
        let mut best = rows[1][x];
        if WAYS == 1 {
            let cost = self.get(weights, x);
            let others = self
                .beside(rows[1], x, DX)
                .min(rows[(1 + DY) as usize][x])
                .min(rows[(1 - DY) as usize][x]);
            best = best.min(L::add_costs(others, cost));
            return best.min(L::add_costs(self.beside(rows[1], x, -DX), cost));
        }
        let order = const {
            [(DX, DY), (-DX, DY), (DX, 0), (0, DY), (-DX, -DY), (0, -DY), (DX, -DY), (-DX, 0)]
        };
        unroll!(n in 8 => {
            let (dx, dy) = order[n];
            let way = Direction::toward(dx, dy) as usize;
            if way < WAYS {
                let neighbour = self.beside(rows[(1 + dy) as usize], x, dx);
                best = best.min(L::add_costs(neighbour, self.get(weights, x * WAYS + way)));
            }
        });
        best
    }

    /// Fills `weights` with the price of each step from `WAYS` directions, or `FAR` if it is not allowed.
    #[inline(always)]
    pub fn price_steps<const WAYS: usize>(
        self,
        costs: &[L],
        prices: Prices<L>,
        corners: Corners,
        weights: &mut [L],
    ) {
        let mut north = self.row_beyond(costs, Direction::North);
        let mut row = self.row(costs, 0);
        for y in 0..Self::HIGH {
            let south = if y + 1 < Self::HIGH {
                self.row(costs, y + 1)
            } else {
                self.row_beyond(costs, Direction::South)
            };
            let weights =
                &mut weights[y * WIDE * WAYS * Self::LANES..][..WIDE * WAYS * Self::LANES];
            unroll!(x in WIDE => unroll!(way in WAYS => {
                let (dx, dy) = Direction::ALL[way].offset();
                let kind = usize::from(Direction::ALL[way].is_diagonal());
                let from = [&north, &row, &south][(1 + dy) as usize];
                let left = self.beside(from, x, dx);
                let mut allowed = left.simd_lt(self.far) & row[x].simd_lt(self.far);
                if kind == 1 {
                    allowed &= corners.passes(from[x].simd_lt(self.far), self.beside(&row, x, dx).simd_lt(self.far), allowed);
                }
                let price = left * prices.leave[kind] + row[x] * prices.enter[kind];
                self.set(weights, x * WAYS + way, allowed.select(price, self.far));
            }));
            (north, row) = (row, south);
        }
    }

    /// Fills `weights` so that each cell takes a free step from the neighbour that it links to, and no other.
    #[inline(always)]
    pub fn price_links<const WAYS: usize>(self, links: &[L], weights: &mut [L]) {
        for vector in 0..Self::VECTORS {
            unroll!(way in WAYS => {
                let linked = self.get(links, vector).simd_eq(L::from_byte(way as u8));
                self.set(weights, vector * WAYS + way, linked.select(self.splat(L::default()), self.far));
            });
        }
    }
}
