//! Routes that end as near to their goals as they can.

use crate::search::flood::Flood;
use crate::solver::Trip;
use crate::zones::Region;
use crate::{Cell, Rect, Result};

/// The cells within the trip's limit that are nearest to one of `goals` in a straight line.
pub(super) fn nearest_reachable(trip: &Trip, goals: &[Cell]) -> Result<Vec<Cell>> {
    let shape = trip.terrain.shape;
    let flood = Flood { limit: trip.limit, ..Flood::new(trip.terrain, trip.starts, trip.effort) };
    let area = Rect { x: 0..shape.width, y: 0..shape.height };
    let reached = flood.run(|totals| Region::reached(totals, trip.limit, area, shape))?;
    reached.nearest_to_any(goals, trip.effort)
}
