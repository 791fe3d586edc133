//! Sets of cells, as spans or as bits, whichever is less work.

use std::ops::Range;

use super::{Mask, Stencil};
use crate::bits::{WORD, runs};
use crate::buffer::reserve;
use crate::cell::Shape;
use crate::effort::Effort;
use crate::search::flood::Totals;
use crate::simd::vectorised;
use crate::{Cell, Rect, Result};

/// One or more cells side by side. Spans sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub y: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    #[inline(always)]
    pub fn columns(&self) -> Range<usize> {
        self.start..self.end
    }

    #[inline(always)]
    pub(super) fn indices(&self, shape: Shape) -> Range<usize> {
        self.y * shape.width + self.start..self.y * shape.width + self.end
    }
}

impl From<Cell> for Span {
    #[inline(always)]
    fn from(Cell { x, y }: Cell) -> Self {
        Self { y, start: x, end: x + 1 }
    }
}

/// A set of cells of the grid.
pub(crate) enum Region {
    /// In no order, and perhaps overlapping.
    Spans(Vec<Span>),
    Mask(Mask),
}

impl Region {
    /// `spans`, grown by each of `stencils` in turn, of which there must be at least one.
    ///
    /// There are `count` spans within `bounds`, and `insert` adds them all to a mask.
    pub(super) fn spread(
        spans: impl Iterator<Item = Span>,
        (count, bounds): (usize, Rect),
        insert: impl FnOnce(&mut Mask),
        stencils: &[&Stencil],
        effort: Effort,
    ) -> Result<Self> {
        let area = stencils.iter().fold(bounds, |area, stencil| stencil.grow(&area));
        let (first, stamps) = (stencils[0], count.saturating_mul(stencils[0].height()));
        if !Self::suits_mask(stamps, &area) {
            let mut stamped = Vec::new();
            reserve(&mut stamped, stamps)?;
            spans.for_each(|span| stamped.extend(first.stamp(span)));
            return Self::Spans(stamped).dilated(&stencils[1..], effort);
        }
        // A sweep takes about as long for each word as several spans do.
        let is_few = first.needs_sweep() && !Self::suits_mask(stamps / 6, &area);
        let mut mask = Mask::new(area)?;
        if is_few {
            spans.for_each(|span| mask.extend(first.stamp(span)));
        } else {
            insert(&mut mask);
        }
        Self::Mask(mask).dilated(&stencils[usize::from(is_few)..], effort)
    }

    /// The cells whose totals are at most `limit`, all of which must be in `area`.
    pub fn reached(totals: &dyn Totals, limit: f64, area: Rect, shape: Shape) -> Result<Self> {
        let limit = limit.min(f64::MAX);
        let mut region = if Self::suits_mask(totals.area() / 8, &area) {
            Self::Mask(Mask::new(area)?)
        } else {
            Self::Spans(Vec::new())
        };
        totals.for_each_run(&mut |start, totals| region.add_totals(shape, start, totals, limit));
        Ok(region)
    }

    /// Adds those of the cells from index `start` on whose `totals` are at most `limit`.
    pub(super) fn add_totals(
        &mut self,
        shape: Shape,
        start: usize,
        mut totals: &[f64],
        limit: f64,
    ) {
        let Cell { mut x, mut y } = shape.cell(start);
        vectorised!(while !totals.is_empty() {
            let len = totals.len().min(WORD).min(shape.width - x);
            let mut word = 0;
            for (bit, &total) in totals[..len].iter().enumerate() {
                word |= u64::from(total <= limit) << bit;
            }
            self.add_word(Cell::new(x, y), word);
            (x, y) = if x + len == shape.width { (0, y + 1) } else { (x + len, y) };
            totals = &totals[len..];
        });
    }

    /// Whether so many spans are more work than the bits of `area`.
    pub(super) fn suits_mask(spans: usize, area: &Rect) -> bool {
        spans > 16 + Mask::words_for(area)
    }

    /// Adds the cells from `first` on whose bits are set in `word`.
    #[inline(always)]
    fn add_word(&mut self, Cell { x, y }: Cell, word: u64) {
        match self {
            _ if word == 0 => {}
            Self::Spans(spans) => spans.extend(runs(&[word]).map(|run| Span {
                y,
                start: x + run.start,
                end: x + run.end,
            })),
            Self::Mask(mask) => {
                let x = x + word.trailing_zeros() as usize - mask.area().x.start;
                let shifted = u128::from(word >> word.trailing_zeros()) << (x % WORD);
                let row = mask.row_mut(y);
                row[x / WORD] |= shifted as u64;
                if let Some(next) = row.get_mut(x / WORD + 1) {
                    *next |= (shifted >> WORD) as u64;
                }
            }
        }
    }

    /// Grown by each of `stencils` in turn. A mask must have room for that.
    pub fn dilated(self, stencils: &[&Stencil], effort: Effort) -> Result<Self> {
        match self {
            _ if stencils.is_empty() => Ok(self),
            Self::Spans(spans) => {
                let spans = merged(spans);
                let ends = |span: &Span| [span.start, span.end - 1].map(|x| Cell::new(x, span.y));
                let Some(bounds) = Rect::around(spans.iter().flat_map(ends)) else {
                    return Ok(Self::Spans(spans));
                };
                let insert = |mask: &mut Mask| mask.extend(spans.iter().copied());
                Self::spread(spans.iter().copied(), (spans.len(), bounds), insert, stencils, effort)
            }
            Self::Mask(mask) => {
                let grow = |mask: Mask, stencil: &&Stencil| mask.dilated(stencil, effort);
                stencils.iter().try_fold(mask, grow).map(Self::Mask)
            }
        }
    }

    /// The same cells, each just once.
    pub(super) fn without_overlaps(self) -> Self {
        if let Self::Spans(spans) = self { Self::Spans(merged(spans)) } else { self }
    }

    /// Calls `visit` with disjoint spans that make up the region, in order.
    #[inline(always)]
    pub fn try_for_each(self, visit: impl FnMut(Span) -> Result<()>) -> Result<()> {
        match self {
            Self::Spans(spans) => merged(spans).into_iter().try_for_each(visit),
            Self::Mask(mask) => mask.spans().try_for_each(visit),
        }
    }
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let joins = next.y == kept.y && next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}
