//! Each cell's step towards its owner.
//!
//! A *link* is a [`Direction`] as a byte, or one of the constants here. Links never form a loop.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::Field;
use crate::moves::Prices;
use crate::simd::{unrolled, vectorised};
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Direction, Result, for_each_parallel};

/// The cell is its own owner.
pub(super) const ROOT: u8 = 8;
/// The cell was reached, but no neighbour has a lower total that explains its own.
const LEVEL: u8 = 9;
const UNREACHED: u8 = 10;

/// Cells linked at a time, and by one thread.
const CHUNK: usize = 512;
const PART: usize = 256 * CHUNK;

#[inline]
pub(super) fn direction(link: u8) -> Option<Direction> {
    Direction::ALL.get(usize::from(link)).copied()
}

pub(super) fn find(field: &Field) -> Result<Buffer<u8>> {
    let (shape, totals) = (field.grid.shape(), field.costs()?);
    let mut links = Buffer::to_overwrite(shape.cells())?;
    let terrain = &field.terrain();
    let prices = terrain.lenient_prices(field.travel);
    let parts = links.chunks_mut(PART).enumerate();
    for_each_parallel(field.effort().threads, parts, |(part, links)| {
        let mut around = [[[f64::INFINITY; CHUNK + 2]; 3]; 2];
        for (start, links) in (part * PART..).step_by(CHUNK).zip(links.chunks_mut(CHUNK)) {
            let chunk = Chunk { terrain, prices, totals, start };
            vectorised!(|simd| match (terrain.moves.has_diagonals(), prices.leave[0] != 0.0) {
                (false, false) => chunk.link::<_, 4, false>(simd, &mut around, links),
                (false, true) => chunk.link::<_, 4, true>(simd, &mut around, links),
                (true, _) => chunk.link::<_, 8, true>(simd, &mut around, links),
            });
        }
    });
    for &root in field.roots().numbers.keys() {
        links[shape.index(root)] = ROOT;
    }
    if links.contains(&LEVEL) {
        field.with_tracer(|tracer| link_plateaus(field, tracer, &mut links));
    }
    Ok(links)
}

/// Up to [`CHUNK`] cells from index `start` on.
struct Chunk<'a> {
    terrain: &'a Terrain<'a>,
    prices: Prices,
    totals: &'a [f64],
    start: usize,
}

impl Chunk<'_> {
    /// [`Tracer::way_down`] for each cell, in vectors.
    #[inline(always)]
    fn link<S: Simd, const WAYS: usize, const PAYS_TO_LEAVE: bool>(
        &self,
        simd: S,
        [totals, costs]: &mut [[[f64; CHUNK + 2]; 3]; 2],
        links: &mut [u8],
    ) {
        let Self { terrain, prices, start, .. } = *self;
        let width = terrain.shape.width;
        let in_place = |dy: usize| {
            self.totals.get((start + dy * width).checked_sub(width + 1)?..)?.first_chunk()
        };
        let totals: [&[f64; CHUNK + 2]; 3] = if let (Some(above), Some(level), Some(below)) =
            (in_place(0), in_place(1), in_place(2))
        {
            [above, level, below]
        } else {
            terrain.read_around(start, totals, |start, out| {
                out.copy_from_slice(&self.totals[start..][..out.len()])
            });
            totals.each_ref()
        };
        if PAYS_TO_LEAVE {
            terrain.read_around(
                start,
                costs,
                #[inline(always)]
                |start, out| terrain.read(start, out),
            );
        } else {
            terrain.read(start, &mut costs[1][1..=links.len()]);
        }
        let exits = terrain.exits::<CHUNK, { CHUNK + 2 }>(start);
        for (first, links) in (0..CHUNK).step_by(64).zip(links.chunks_mut(64)) {
            // For each direction, a bit for each of 64 cells whose neighbour there leads down.
            let mut leads_down = [0u64; 8];
            let mut reached = 0;
            for lane in (0..64).step_by(S::f64s::LEN) {
                let load = |row: &[f64; CHUNK + 2], dx: isize| {
                    S::f64s::from_slice(
                        simd,
                        &row[first + lane + (1 + dx) as usize..][..S::f64s::LEN],
                    )
                };
                let (here, entered) = (load(totals[1], 0), load(&costs[1], 0));
                reached |= here.simd_lt(f64::INFINITY).to_bitmask() << lane;
                unrolled!(way in 0..WAYS => {
                    let (dx, dy) = Direction::ALL[way].offset();
                    let before = load(totals[(1 + dy) as usize], dx);
                    let mut price = entered * prices.enter[way / 4];
                    if PAYS_TO_LEAVE {
                        price = load(&costs[(1 + dy) as usize], dx) * prices.leave[way / 4] + price;
                    }
                    let is_tight = (before + price).simd_le(here);
                    leads_down[way] |= (is_tight & before.simd_lt(here)).to_bitmask() << lane;
                });
            }
            let exits = u8x64::from_slice(simd, &exits[first..first + 64]);
            let mut link = u8x64::splat(simd, LEVEL);
            for way in (0..WAYS).rev() {
                let chosen = mask8x64::from_bitmask(simd, leads_down[way])
                    & (exits & (1u8 << way)).simd_ne(0);
                link = chosen.select(u8x64::splat(simd, way as u8), link);
            }
            link =
                mask8x64::from_bitmask(simd, reached).select(link, u8x64::splat(simd, UNREACHED));
            match links.first_chunk_mut() {
                Some(all) => link.store_array(all),
                None => links.copy_from_slice(&link.as_slice()[..links.len()]),
            }
        }
    }
}

/// Links level cells to neighbours of the same total, spreading from those that have a link.
fn link_plateaus(field: &Field, tracer: &Tracer, links: &mut [u8]) {
    let shape = field.grid.shape();
    let directions = tracer.terrain.moves.directions();
    let joins = |cell: Cell, way: Direction| {
        let here = field.cost(cell);
        field.cost(cell.step(way)) == here && tracer.leads_here(cell, here, way, here)
    };
    let way_out = |cell: Cell, links: &[u8]| {
        directions
            .iter()
            .copied()
            .find(|&way| joins(cell, way) && links[shape.index(cell.step(way))] < LEVEL)
    };
    let level =
        (0..links.len()).filter(|&index| links[index] == LEVEL).map(|index| shape.cell(index));
    let mut waiting: VecDeque<_> =
        level.filter_map(|cell| Some((cell, way_out(cell, links)?))).collect();
    waiting.iter().for_each(|&(cell, way)| links[shape.index(cell)] = way as u8);
    while let Some((cell, _)) = waiting.pop_front() {
        for &way in directions {
            let (next, back) = (cell.step(way), way.opposite());
            if shape.contains(next) && links[shape.index(next)] == LEVEL && joins(next, back) {
                links[shape.index(next)] = back as u8;
                waiting.push_back((next, back));
            }
        }
    }
}

/// The cells along the links from `cell` to its owner. Only a plateau makes this find all links.
pub(super) fn follow(field: &Field, tracer: &Tracer, mut cell: Cell) -> Result<Vec<Cell>> {
    let mut cells = vec![cell];
    loop {
        let here = field.cost(cell);
        if tracer.is_end(cell, here) {
            return Ok(cells);
        }
        let way = match tracer.way_down(cell, here, &|cell| field.cost(cell)) {
            None => direction(field.links()?[field.grid.shape().index(cell)]),
            way => way,
        };
        let Some(way) = way else { return Ok(cells) };
        cell = cell.step(way);
        cells.push(cell);
    }
}
