//! Each cell's step towards its owner.
//!
//! A *link* is a [`Direction`] as a byte, or one of the constants here. Links never form a loop.

use std::collections::VecDeque;

use super::Field;
use crate::moves::Prices;
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::trace::{Tracer, is_tight};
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
    let mut links = Buffer::zeroed(shape.cells())?;
    let terrain = &field.terrain();
    let prices = terrain.prices(field.travel);
    let parts = links.chunks_mut(PART).enumerate();
    for_each_parallel(field.effort().threads, parts, |(part, links)| {
        let mut costs = [[f64::INFINITY; CHUNK + 2]; 3];
        vectorised!(for (start, links) in
            (part * PART..).step_by(CHUNK).zip(links.chunks_mut(CHUNK))
        {
            link_chunk(terrain, prices, totals, start, &mut costs, links);
        });
    });
    for &root in field.roots().numbers.keys() {
        links[shape.index(root)] = ROOT;
    }
    if links.contains(&LEVEL) {
        field.with_tracer(|tracer| link_plateaus(field, tracer, &mut links));
    }
    Ok(links)
}

/// [`Tracer::way_down`] for the cells from index `start` on, a direction at a time, so that it vectorises.
#[inline(always)]
fn link_chunk(
    terrain: &Terrain,
    prices: Prices,
    totals: &[f64],
    start: usize,
    costs: &mut [[f64; CHUNK + 2]; 3],
    links: &mut [u8],
) {
    let (len, strides) = (links.len(), terrain.shape.strides());
    let pays_for_leaving = prices.leave[0] != 0.0;
    if pays_for_leaving {
        terrain.read_around(
            start,
            costs,
            #[inline(always)]
            |start, out| terrain.read(start, out),
        );
    } else {
        terrain.read(start, &mut costs[1][1..=len]);
    }
    let (here, exits) = (&totals[start..][..len], terrain.exits::<CHUNK, { CHUNK + 2 }>(start));
    for (link, total) in links.iter_mut().zip(here) {
        *link = if total.is_finite() { LEVEL } else { UNREACHED };
    }
    for &way in terrain.moves.directions() {
        // Only the cells whose neighbour has an index; `exits` rules out the other edges.
        let (stride, (dx, dy)) = (strides[way as usize], way.offset());
        let first = (-stride - start as isize).clamp(0, len as isize) as usize;
        let end = (totals.len() as isize - stride - start as isize).clamp(0, len as isize) as usize;
        if first >= end {
            continue;
        }
        let before = &totals[(start + first).wrapping_add_signed(stride)..][..end - first];
        let entered = &costs[1][1 + first..1 + end];
        let left = if pays_for_leaving {
            &costs[(1 + dy) as usize][(1 + dx) as usize + first..][..end - first]
        } else {
            entered
        };
        let (links, here, exits) = (&mut links[first..end], &here[first..end], &exits[first..end]);
        for n in 0..end - first {
            let arrival = before[n] + prices.step(left[n], entered[n], way.is_diagonal());
            let leads_down = (before[n] < here[n]) & is_tight(before[n], arrival, here[n]);
            let is_first = (links[n] == LEVEL) & (exits[n] & 1 << way as u8 != 0);
            links[n] = if leads_down & is_first { way as u8 } else { links[n] };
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
