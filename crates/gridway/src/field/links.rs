//! Each cell's step towards its owner.
//!
//! A *link* is a [`Direction`] as a byte, or one of the constants here. Links never form a loop.

use std::collections::VecDeque;

use super::Field;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Direction, Result};

/// The cell is its own owner.
pub(super) const ROOT: u8 = 8;
/// The cell was reached, but no neighbour has a lower total that explains its own.
const LEVEL: u8 = 9;
pub(super) const UNREACHED: u8 = 10;

#[inline]
pub(super) fn direction(link: u8) -> Option<Direction> {
    Direction::ALL.get(usize::from(link)).copied()
}

pub(super) fn find(field: &Field) -> Result<Buffer<u8>> {
    let shape = field.grid.shape();
    let mut links = Buffer::filled(shape.cells(), UNREACHED)?;
    field.with_tracer(|tracer| {
        for (cell, here) in field.reached() {
            links[shape.index(cell)] = tracer
                .way_down(cell, here, &|cell| field.cost(cell))
                .map_or(LEVEL, |way| way as u8);
        }
        for &root in field.roots().numbers.keys() {
            links[shape.index(root)] = ROOT;
        }
        if links.contains(&LEVEL) {
            link_plateaus(field, tracer, &mut links);
        }
    });
    Ok(links)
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
