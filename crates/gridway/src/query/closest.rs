//! Routes that end as near to their goals as they can.

use crate::search::flood::Flood;
use crate::solver::Trip;
use crate::zones::{Mask, Region, Span, grown, whole};
use crate::{Cell, Rect, Result};

/// The cells within the trip's limit that are nearest to one of `goals` in a straight line.
pub(super) fn nearest_reachable(trip: &Trip, goals: &[Cell]) -> Result<Vec<Cell>> {
    let (shape, limit) = (trip.terrain.shape, trip.limit);
    let reached = if limit.is_finite() {
        let flood = Flood { limit, ..Flood::new(trip.terrain, trip.starts, trip.effort) };
        flood.run(|totals| Region::reached(totals, limit, whole(shape), shape))?
    } else {
        Region::Mask(reachable(trip)?)
    };
    reached.nearest_to_any(goals, trip.effort)
}

/// The cells that can be reached at any cost, found in ever larger blocks around the starts.
fn reachable(trip: &Trip) -> Result<Mask> {
    let (terrain, shape) = (trip.terrain, trip.terrain.shape);
    let starts = Rect::around(trip.starts.iter().copied()).unwrap_or_else(|| whole(shape));
    let mut margin = 32;
    loop {
        let area = grown(&starts, (margin, margin), (margin, margin), shape);
        let open = Mask::of_terrain(terrain, area.clone(), true, trip.effort)?;
        let mut reached = Mask::new(area.clone())?;
        reached.insert(trip.starts);
        // The sides of the block that the grid goes on behind.
        let mut exits = Mask::new(area.clone())?;
        for y in area.y.clone() {
            let is_exit =
                (y == area.y.start && y > 0) || (y + 1 == area.y.end && y + 1 < shape.height);
            let row = is_exit.then_some(Span { y, start: area.x.start, end: area.x.end });
            let left = (area.x.start > 0).then_some(area.x.start);
            let right = (area.x.end < shape.width).then_some(area.x.end - 1);
            let sides = left.into_iter().chain(right).map(|x| Cell::new(x, y).into());
            exits.extend(sides.chain(row));
        }
        if !reached.spread_over(&open, &exits, terrain.moves, trip.effort)? {
            return Ok(reached);
        }
        margin = margin.saturating_mul(4);
    }
}
