//! A bit for each cell of a block.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Span;
use super::bits::{WORD, fill, ones, runs};
use crate::effort::Effort;
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::{Buffer, Cell, Rect, Result};

/// The words that a long loop handles between two reports to the watcher.
pub(super) const REPORT_WORDS: usize = 1 << 16;

/// A set of cells within a block of the grid.
///
/// Each row ends in at least 63 clear bits, so that all rows can be shifted as one long array.
pub(crate) struct Mask {
    area: Rect,
    /// The words in a row.
    pub(super) stride: usize,
    pub(super) words: Buffer<u64>,
}

impl Mask {
    /// An empty set within `area`, which must have cells.
    pub fn new(area: Rect) -> Result<Self> {
        let stride = Self::stride(&area);
        Ok(Self { words: Buffer::zeroed(stride * area.y.len())?, stride, area })
    }

    pub(super) fn stride(area: &Rect) -> usize {
        (area.x.len() + WORD - 1).div_ceil(WORD)
    }

    /// The cells of `area` that are open, or those that are not.
    pub fn of_terrain(terrain: &Terrain, area: Rect, open: bool, effort: Effort) -> Result<Self> {
        let mut mask = Self::new(area.clone())?;
        let flip = if open { u64::MAX } else { 0 };
        let mut bytes = [0; 16 * WORD];
        for rows in mask.bands() {
            mask.report(&rows, effort)?;
            vectorised!(|simd| for y in rows {
                let starts = area.x.clone().step_by(bytes.len());
                for (x, words) in starts.zip(mask.row_mut(y).chunks_mut(bytes.len() / WORD)) {
                    let len = bytes.len().min(area.x.end - x);
                    terrain.read_flat(terrain.shape.index(Cell::new(x, y)), &mut bytes[..len]);
                    let chunks = bytes.as_chunks::<WORD>().0.iter().take(len.div_ceil(WORD));
                    for (word, chunk) in words.iter_mut().zip(chunks) {
                        *word = u8x64::from_slice(simd, chunk).simd_eq(u8::MAX).to_bitmask() ^ flip;
                    }
                }
            });
        }
        mask.clear_padding();
        Ok(mask)
    }

    pub fn area(&self) -> &Rect {
        &self.area
    }

    /// The words of the grid's row `y`. The first bit is the area's first column.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[(y - self.area.y.start) * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[(y - self.area.y.start) * self.stride..][..self.stride]
    }

    /// Whether it holds `cell`, which may be anywhere.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let x = cell.x.wrapping_sub(self.area.x.start);
        x < self.area.x.len()
            && self.area.y.contains(&cell.y)
            && self.row(cell.y)[x / WORD] >> (x % WORD) & 1 != 0
    }

    /// Adds `spans`, which must lie within the area.
    #[inline(always)]
    pub fn extend(&mut self, spans: impl Iterator<Item = Span>) {
        let (left, top, stride) = (self.area.x.start, self.area.y.start, self.stride);
        let words = &mut *self.words;
        spans.for_each(|span| {
            let first = (span.y - top) * stride * WORD + (span.start - left);
            fill(words, first..first + (span.end - span.start));
        });
    }

    /// Its longest spans, row by row.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let left = self.area.x.start;
        self.area.y.clone().flat_map(move |y| {
            runs(self.row(y)).map(move |x| Span { y, start: left + x.start, end: left + x.end })
        })
    }

    /// The grid's rows in groups, each worth a report to the watcher.
    pub(crate) fn bands(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, end) = (REPORT_WORDS.div_ceil(self.stride), self.area.y.end);
        self.area.y.clone().step_by(rows).map(move |y| y..end.min(y + rows))
    }

    /// Tells the watcher that the rows before `band` are done, if there are any.
    pub(crate) fn report(&self, band: &Range<usize>, effort: Effort) -> Result<()> {
        let done = band.start - self.area.y.start;
        if done == 0 { Ok(()) } else { effort.report(done as f64 / self.area.y.len() as f64) }
    }

    pub(super) fn clear_padding(&mut self) {
        let last = (self.area.x.len() - 1) / WORD;
        let kept = ones(0..self.area.x.len() - last * WORD);
        for row in self.words.chunks_exact_mut(self.stride) {
            row[last] &= kept;
            if let Some(spare) = row.get_mut(last + 1) {
                *spare = 0;
            }
        }
    }
}
