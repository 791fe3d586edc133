//! Zones that are measured in steps around walls.

use super::stencil::grown;
use super::{Level, Region, Span, Stencil};
use crate::effort::Effort;
use crate::search::flood::Flood;
use crate::terrain::Terrain;
use crate::{Cell, Rect, Result};

/// The cells that some monster reaches within its own number of steps, grown by `body`.
///
/// `ground` is where they walk, with every step costing 1.
pub(super) fn walk(
    ground: &Terrain,
    monsters: impl Iterator<Item = (Cell, Level)> + Clone,
    body: &[&Stencil],
    effort: Effort,
) -> Result<Region> {
    let shape = ground.shape;
    let monsters = monsters.map(|(cell, steps)| (cell, steps.min(shape.cells() as u64) as usize));
    let most = monsters.clone().map(|(_, steps)| steps).max().unwrap_or(0);
    // One flood serves all: a monster with fewer steps starts late.
    let (mut sources, mut offsets, mut on_walls) = (Vec::new(), Vec::new(), Vec::new());
    for (cell, steps) in monsters.clone() {
        if ground.is_open(cell) {
            sources.push(cell);
            offsets.push((most - steps) as f64);
            continue;
        }
        on_walls.push(Span::from(cell));
        for &direction in ground.moves.directions() {
            if steps > 0 && ground.moves.allows(cell, direction, |cell| ground.is_open(cell)) {
                sources.push(cell.step(direction));
                offsets.push((most - steps + 1) as f64);
            }
        }
    }
    let Some(bounds) = Rect::around(monsters.map(|(cell, _)| cell)).filter(|_| !sources.is_empty())
    else {
        return Region::Spans(on_walls).dilated(body, effort);
    };
    let area = grown(&bounds, (most, most), (most, most), shape);
    let area = body.iter().fold(area, |area, stencil| stencil.grow(&area));
    let limit = most as f64;
    let flood = Flood { offsets: &offsets, limit, ..Flood::new(ground, &sources, effort) };
    let mut region = flood.run(|totals| Region::reached(totals, limit, area, shape))?;
    match &mut region {
        Region::Spans(spans) => spans.append(&mut on_walls),
        Region::Mask(mask) => mask.extend(on_walls.into_iter()),
    }
    region.dilated(body, effort)
}
