//! One thread's share of a search: visits waiting tiles, cheapest first, and passes their borders on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;

use super::layout::{Lane, Layout, unroll};
use super::store::{Band, Tile};
use super::sweep::Weights;
use super::{Ground, Job};
use crate::{Buffer, Cell, Direction, Result};

/// How many tiles' costs are kept in vector form, since a tile is soon visited again.
const CACHED: usize = 128;
/// The bytes of the largest tile.
const TILE_BYTES: usize = 4096;
/// The low bits of a queue entry hold the tile's number, and the others its rounded priority.
/// That is enough for the largest grid, since long strips go to the scalar kernel.
const TILE_BITS: u32 = 26;

/// A tile's border on its way to a band of another worker.
pub(super) struct Letter {
    pub to: Tile,
    /// The direction in which it travels.
    side: Direction,
    border: [u64; 64],
}

/// A worker's memory, which is kept between searches.
#[derive(Default)]
pub(super) struct Worker {
    /// All bands of the grid. Those of other workers stay empty.
    pub bands: Vec<Band>,
    /// The bands that hold tiles.
    pub used_bands: Vec<usize>,
    /// This worker owns the bands whose number leaves `rank.0` when divided by `rank.1`.
    pub rank: (usize, usize),
    pub outbox: Vec<Letter>,
    pub inbox: Vec<Letter>,
    pub tiles: usize,
    pub sweeps: usize,
    /// A total came so near `FAR` that a step from it might be lost.
    pub overflowed: bool,
    queue: BinaryHeap<Reverse<u64>>,
    /// One more than the number of the tile in each part of `costs`.
    cached: Vec<u32>,
    costs: Buffer<u64>,
    weights: Buffer<u64>,
}

impl Worker {
    pub fn start<L: Lane>(&mut self, job: &Job<L>, rank: (usize, usize)) -> Result<()> {
        if self.bands.len() < job.tiling.bands() {
            self.bands.resize_with(job.tiling.bands(), Band::default);
        }
        (self.rank, self.tiles, self.sweeps, self.overflowed) = (rank, 0, 0, false);
        self.queue.clear();
        self.outbox.clear();
        self.inbox.clear();
        self.cached.clear();
        self.cached.resize(CACHED.min(job.tiling.columns * job.tiling.rows), 0);
        self.costs.reserve(self.cached.len() * TILE_BYTES / 8)?;
        self.weights.reserve(TILE_BYTES)
    }

    /// Forgets the tiles of a search in `L`.
    pub fn finish<L: Lane>(&mut self) {
        self.used_bands.drain(..).for_each(|band| self.bands[band].clear::<L>());
    }

    pub fn waiting(&self) -> usize {
        self.queue.len() + self.inbox.len()
    }

    pub fn seed<L: Lane>(&mut self, job: &Job<L>, cell: Cell, total: L) -> Result<()> {
        let (tile, place) = job.tiling.locate(cell);
        let totals = self.touch(job, tile)?.1;
        if total < totals[place] {
            totals[place] = total;
            self.wake(job, tile, total.to_f64() + job.least_to_goal(&cell.into()), 0)?;
        }
        Ok(())
    }

    /// Reads its letters, then visits up to `visits` tiles through which a way may cost at most `bound`.
    #[inline(always)]
    pub fn work<S: Simd, L: Lane>(
        &mut self,
        layout: Layout<S, L>,
        job: &Job<L>,
        visits: usize,
        bound: f64,
    ) -> Result<()> {
        while let Some(Letter { to, side, border }) = self.inbox.pop() {
            let border = bytemuck::cast_slice(&border);
            match side {
                Direction::North => self.receive(layout, job, to, Direction::North, border)?,
                _ => self.receive(layout, job, to, Direction::South, border)?,
            }
        }
        let mut left = visits;
        while left > 0
            && let Some(Reverse(entry)) = self.queue.pop()
        {
            let number = entry as u32 & ((1 << TILE_BITS) - 1);
            let columns = job.tiling.columns as u32;
            let tile =
                Tile { column: (number % columns) as usize, row: (number / columns) as usize };
            let state = self.touch(job, tile)?.0;
            if queue_entry(job, tile, state.waiting) != entry {
                continue;
            }
            let within_bound = std::mem::replace(&mut state.waiting, f64::INFINITY) <= bound;
            let sides = std::mem::take(&mut state.sides);
            if within_bound {
                self.visit(layout, job, tile, sides, bound)?;
                left -= 1;
            }
            // Past the bound this still carries a corner to the tile that answers for it.
            if within_bound || job.goals.is_none() {
                unroll!(side in 4 => self.send(layout, job, tile, Direction::ALL[side])?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn visit<S: Simd, L: Lane>(
        &mut self,
        layout: Layout<S, L>,
        job: &Job<L>,
        tile: Tile,
        sides: u8,
        bound: f64,
    ) -> Result<()> {
        let (number, cells) = (tile.row * job.tiling.columns + tile.column, Layout::<S, L>::CELLS);
        let part = number % CACHED;
        let costs = &mut bytemuck::cast_slice_mut(&mut self.costs)[part * cells..][..cells];
        if std::mem::replace(&mut self.cached[part], number as u32 + 1) != number as u32 + 1 {
            load(layout, job, tile, costs);
        }
        let weights = weigh(layout, job, costs, bytemuck::cast_slice_mut(&mut self.weights));
        let from = |side: Direction| (sides >> side as u8 & 1) as i8;
        let heading = (
            from(Direction::West) - from(Direction::East),
            from(Direction::North) - from(Direction::South),
        );
        let totals = self.bands[super::Tiling::<L>::band(tile)].touch(&job.tiling, tile)?.1;
        let sweeps = layout.settle(totals, weights, heading);
        self.sweeps += sweeps;
        if job.ceiling < L::FAR && bound > job.ceiling.to_f64() {
            let mut highest = layout.splat(L::default());
            for vector in 0..Layout::<S, L>::VECTORS {
                let total = layout.get(totals, vector);
                highest = total.simd_lt(layout.far).select(highest.max(total), highest);
            }
            self.overflowed |= highest.simd_gt(job.ceiling).any_true();
        }
        Ok(())
    }

    /// Hands the border on one side of `tile` to the neighbour that shares it.
    #[inline(always)]
    fn send<S: Simd, L: Lane>(
        &mut self,
        layout: Layout<S, L>,
        job: &Job<L>,
        tile: Tile,
        side: Direction,
    ) -> Result<()> {
        let Some(to) = job.tiling.neighbour(tile, side) else { return Ok(()) };
        let Some(totals) = self.bands[super::Tiling::<L>::band(tile)].totals(tile) else {
            return Ok(());
        };
        // A border fills at most eight vectors of 64 bytes, or sixteen narrower ones.
        let mut letter = [0u64; 64];
        let border = bytemuck::cast_slice_mut(&mut letter);
        let mut least = layout.far;
        for n in 0..Layout::<S, L>::border_len(side) {
            let vector = layout
                .across_border(layout.get(totals, Layout::<S, L>::border_vector(side, n)), side);
            layout.set(border, n, vector);
            least = least.min(vector);
        }
        if !least.simd_lt(layout.far).any_true() {
            Ok(())
        } else if self.rank.1 == 1 || super::Tiling::<L>::band(to) % self.rank.1 == self.rank.0 {
            self.receive(layout, job, to, side, border)
        } else {
            self.outbox.push(Letter { to, side, border: letter });
            Ok(())
        }
    }

    #[inline(always)]
    fn receive<S: Simd, L: Lane>(
        &mut self,
        layout: Layout<S, L>,
        job: &Job<L>,
        tile: Tile,
        travel: Direction,
        border: &[L],
    ) -> Result<()> {
        let side = travel.opposite();
        let totals = self.touch(job, tile)?.1;
        let mut least = layout.far;
        for n in 0..Layout::<S, L>::border_len(side) {
            let vector = Layout::<S, L>::border_vector(side, n);
            let (old, offered) = (layout.get(totals, vector), layout.get(border, n));
            least = offered.simd_lt(old).select(least.min(offered), least);
            layout.set(totals, vector, old.min(offered));
        }
        if least.simd_lt(layout.far).any_true() {
            let mut edge = job.tiling.cells(tile);
            match side {
                Direction::West => edge.x.end = edge.x.start + 1,
                Direction::East => edge.x.start = edge.x.end - 1,
                Direction::North => edge.y.end = edge.y.start + 1,
                _ => edge.y.start = edge.y.end - 1,
            }
            self.wake(
                job,
                tile,
                least.reduce_min().to_f64() + job.least_to_goal(&edge),
                1 << side as u8,
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake<L: Lane>(&mut self, job: &Job<L>, tile: Tile, least: f64, sides: u8) -> Result<()> {
        let state = self.touch(job, tile)?.0;
        state.sides |= sides;
        if least < state.waiting {
            state.waiting = least;
            self.queue.push(Reverse(queue_entry(job, tile, least)));
        }
        Ok(())
    }

    #[inline(always)]
    fn touch<L: Lane>(
        &mut self,
        job: &Job<L>,
        tile: Tile,
    ) -> Result<(&mut super::store::State, &mut [L])> {
        let number = super::Tiling::<L>::band(tile);
        let band = &mut self.bands[number];
        if band.states.is_empty() {
            self.used_bands.push(number);
        }
        self.tiles += usize::from(band.totals::<L>(tile).is_none());
        band.touch(&job.tiling, tile)
    }
}

#[inline(always)]
fn queue_entry<L: Lane>(job: &Job<L>, tile: Tile, least: f64) -> u64 {
    // Numbers that are not negative sort as their bits do.
    let priority = (least - job.floor).to_bits() >> TILE_BITS << TILE_BITS;
    priority | (tile.row * job.tiling.columns + tile.column) as u64
}

/// Reads what `tile` stands on into vectors, with `FAR` outside the grid.
#[inline(always)]
fn load<S: Simd, L: Lane>(layout: Layout<S, L>, job: &Job<L>, tile: Tile, out: &mut [L]) {
    let (cells, shape) = (job.tiling.cells(tile), job.tiling.shape);
    let first = shape.index(Cell::new(cells.x.start, cells.y.start));
    if cells.x.len() < L::SIDE || cells.y.len() < L::SIDE {
        out.fill(L::FAR);
    }
    for y in 0..cells.y.len() {
        let (start, row) =
            (first + y * shape.width, &mut out[Layout::<S, L>::plain_row(y)..][..L::SIDE]);
        // The first call has a known length, which makes it a few instructions.
        if cells.x.len() == L::SIDE {
            job.ground.read(start, row);
        } else {
            job.ground.read(start, &mut row[..cells.x.len()]);
        }
    }
    layout.shuffle(out);
}

#[inline(always)]
fn weigh<'a, S: Simd, L: Lane>(
    layout: Layout<S, L>,
    job: &Job<L>,
    costs: &'a [L],
    weights: &'a mut [L],
) -> Weights<'a, L> {
    let costs = &costs[..Layout::<S, L>::CELLS];
    match job.ground {
        Ground::Costs(_, prices)
            if !job.moves.has_diagonals()
                && prices.leave[0] == L::default()
                && prices.enter[0] == L::ONE =>
        {
            return Weights::Entry(costs);
        }
        Ground::Costs(_, prices) if job.moves.has_diagonals() => {
            layout.price_steps::<8>(costs, prices, job.moves.corners, weights)
        }
        Ground::Costs(_, prices) => {
            layout.price_steps::<4>(costs, prices, job.moves.corners, weights)
        }
        Ground::Links(_) if job.moves.has_diagonals() => layout.price_links::<8>(costs, weights),
        Ground::Links(_) => layout.price_links::<4>(costs, weights),
    }
    if job.moves.has_diagonals() { Weights::Eight(weights) } else { Weights::Four(weights) }
}
