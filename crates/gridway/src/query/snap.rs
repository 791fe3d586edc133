//! Moves endpoints to the nearest usable cells.

use std::borrow::Cow;

use crate::effort::Effort;
use crate::numbers::with_slack;
use crate::terrain::Terrain;
use crate::zones::{Level, Mask, grown};
use crate::{Cell, Rect, Result};

/// `cells`, with each closed one moved to the nearest open one within `radius` map units, if any
/// is.
///
/// Of equally near cells it takes the first, row by row.
pub(super) fn snap<'c>(
    terrain: &Terrain,
    cells: &'c [Cell],
    radius: f64,
    effort: Effort,
) -> Result<Cow<'c, [Cell]>> {
    let shape = terrain.shape;
    let radius = with_slack(radius / terrain.cell_size).min((shape.width + shape.height) as f64);
    let mut waiting: Vec<_> = (0..cells.len()).filter(|&at| !terrain.is_open(cells[at])).collect();
    waiting.sort_unstable_by_key(|&at| cells[at].y);
    let (mut snapped, mut reach) = (Cow::Borrowed(cells), 0.0);
    // Looking further in rounds makes the work follow the distance moved, not the radius.
    while reach < radius {
        let Some(bounds) = Rect::around(waiting.iter().map(|&at| cells[at])) else { break };
        reach = (reach * 4.0).max(4.0).min(radius);
        let around = |area: &Rect, reach: f64| {
            let margin = (reach as usize, reach as usize);
            grown(area, margin, margin, shape)
        };
        let work = |area: &Rect, reach| {
            let area = around(area, reach);
            (area.x.len() + 256) * area.y.len()
        };
        let apart: usize = waiting.iter().map(|&at| work(&cells[at].into(), reach)).sum();
        let group = if apart < work(&bounds, reach) { 1 } else { waiting.len() };
        if group > 1 && work(&bounds, radius) < 2 * work(&bounds, reach) {
            reach = radius;
        }
        let mut left = Vec::new();
        for places in waiting.chunks(group) {
            let group: Vec<_> = places.iter().map(|&at| cells[at]).collect();
            let area = if let [only] = group[..] { only.into() } else { bounds.clone() };
            let open = Mask::of_terrain(terrain, around(&area, reach), true, effort)?;
            for (&at, near) in
                places.iter().zip(open.nearest_to_each(&group, (reach * reach) as Level)?)
            {
                match near {
                    Some(near) => snapped.to_mut()[at] = near,
                    None => left.push(at),
                }
            }
        }
        waiting = left;
    }
    Ok(snapped)
}
