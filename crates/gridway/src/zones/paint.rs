//! The union of many balls of different sizes.

use super::stencil::{ball_half, ball_rows, widened};
use super::{Danger, Mask, Span, whole};
use crate::Result;
use crate::bits::{fill, is_full};
use crate::cell::Shape;
use crate::effort::Effort;

/// The side of the tiles that are known to be covered.
const TILE: usize = 32;

/// The rows of tiles looked at between two reports to the watcher.
const REPORT_BANDS: usize = 1 << 13;

/// The cells in the zones of `dangers`, which ignore walls. It is quickest with the largest first.
///
/// Where balls are large and many, most of each lies on earlier ones, and is skipped tile by tile.
pub(super) fn paint(shape: Shape, dangers: &[Danger], effort: Effort) -> Result<Mask> {
    let tiles = Shape { width: shape.width.div_ceil(TILE), height: shape.height.div_ceil(TILE) };
    let (mut cells, mut covered) = (Mask::new(whole(shape))?, Mask::new(whole(tiles))?);
    let (mut full_bands, mut bands) = (0, 0);
    for (done, &Danger { cells: centres, metric, level, .. }) in dangers.iter().enumerate() {
        let reach = ball_rows(metric, level).min(shape.height as u64) as usize;
        for centre in centres {
            let columns = |y: usize| {
                let half = ball_half(metric, level, y.abs_diff(centre.y) as u64);
                let half = half.min(shape.width as u64) as usize;
                centre.x.saturating_sub(half)..shape.width.min(centre.x + half + 1)
            };
            let rows = widened(&(centre.y..centre.y + 1), reach, reach);
            for band in rows.start / TILE..rows.end.div_ceil(TILE).min(tiles.height) {
                let band_rows = band * TILE..shape.height.min((band + 1) * TILE);
                let part = rows.start.max(band_rows.start)..rows.end.min(band_rows.end);
                let widest = columns(centre.y.clamp(part.start, part.end - 1));
                bands += 1;
                if bands % REPORT_BANDS == 0 {
                    effort.report(done as f64 / dangers.len() as f64)?;
                }
                if is_full(covered.row(band), widest.start / TILE..widest.end.div_ceil(TILE)) {
                    continue;
                }
                let spans = part.clone().map(|y| (y, columns(y)));
                cells.extend(spans.map(|(y, x)| Span { y, start: x.start, end: x.end }));

                let narrowest = [part.start, part.end - 1].map(columns);
                let (start, end) = (
                    narrowest[0].start.max(narrowest[1].start),
                    narrowest[0].end.min(narrowest[1].end),
                );
                let inner =
                    start.div_ceil(TILE)..if end == shape.width { tiles.width } else { end / TILE };
                if part == band_rows && !inner.is_empty() {
                    fill(covered.row_mut(band), inner);
                    full_bands += usize::from(is_full(covered.row(band), 0..tiles.width));
                }
            }
            if full_bands == tiles.height {
                return Ok(cells);
            }
        }
    }
    Ok(cells)
}
