//! Places on a grid.

use std::fmt;
use std::ops::Range;

use crate::{Direction, Error, MAX_CELLS, Result};

/// A cell of a grid, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`. Past the top or left edge it wraps to a cell of no grid.
    #[inline]
    pub const fn step(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x={}, y={}", self.x, self.y)
    }
}

/// A block of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Its columns.
    pub x: Range<usize>,
    /// Its rows.
    pub y: Range<usize>,
}

impl Rect {
    /// The smallest block that holds all of `cells`, if there are any.
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(Self::from).reduce(|a, b| Self {
            x: a.x.start.min(b.x.start)..a.x.end.max(b.x.end),
            y: a.y.start.min(b.y.start)..a.y.end.max(b.y.end),
        })
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.y.clone().flat_map(|y| self.x.clone().map(move |x| Cell::new(x, y)))
    }

    /// Whether it holds no cell.
    pub fn is_empty(&self) -> bool {
        self.x.is_empty() || self.y.is_empty()
    }
}

impl From<Cell> for Rect {
    fn from(Cell { x, y }: Cell) -> Self {
        Self { x: x..x.saturating_add(1), y: y..y.saturating_add(1) }
    }
}

/// A grid's size: at least one cell and at most [`MAX_CELLS`], so an index fits 31 bits.
///
/// An *index* counts cells row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub width: usize,
    pub height: usize,
}

impl Shape {
    pub fn new(width: usize, height: usize) -> Result<Self> {
        match width.checked_mul(height) {
            Some(1..=MAX_CELLS) => Ok(Self { width, height }),
            _ => Err(Error::BadSize { width, height }),
        }
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    #[inline]
    pub fn check(self, cell: Cell) -> Result<()> {
        if self.contains(cell) {
            Ok(())
        } else {
            Err(Error::OutsideGrid { cell, width: self.width, height: self.height })
        }
    }

    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        cell.y * self.width + cell.x
    }

    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        Cell::new(index % self.width, index / self.width)
    }

    /// What a step in each direction adds to an index.
    pub fn strides(self) -> [isize; 8] {
        Direction::ALL.map(|direction| {
            let (dx, dy) = direction.offset();
            dy * self.width as isize + dx
        })
    }
}
