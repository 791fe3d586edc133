//! Places, headings and exact lengths.

use std::f64::consts::SQRT_2;
use std::ops::{Add, Mul, Sub};

use crate::Cell;

/// A cell, or the offset from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell::new(self.x as usize, self.y as usize)
    }

    /// Numbers the nine offsets of at most one step, row by row.
    #[inline(always)]
    pub fn code(self) -> u32 {
        (4 + self.x + 3 * self.y) as u32
    }

    #[inline(always)]
    pub fn from_code(code: u32) -> Self {
        Self::new(code as i32 % 3 - 1, code as i32 / 3 - 1)
    }

    /// One step of this offset, which is straight or diagonal.
    #[inline(always)]
    pub fn heading(self) -> Self {
        Self::new(self.x.signum(), self.y.signum())
    }

    /// The number of steps in this offset, which is straight or diagonal.
    #[inline(always)]
    pub fn steps(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }
}

impl From<Cell> for Point {
    #[inline(always)]
    fn from(cell: Cell) -> Self {
        Self::new(cell.x as i32, cell.y as i32)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self::new(self.x * times, self.y * times)
    }
}

/// A block of cells, both corners included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    #[inline(always)]
    pub fn of(point: Point) -> Self {
        Self { low: point, high: point }
    }

    #[inline(always)]
    pub fn include(&mut self, point: Point) {
        self.low = Point::new(self.low.x.min(point.x), self.low.y.min(point.y));
        self.high = Point::new(self.high.x.max(point.x), self.high.y.max(point.y));
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        let (after, before) = (point - self.low, self.high - point);
        (after.x | after.y | before.x | before.y) >= 0
    }
}

/// A length in units so fine that sums compare exactly as they would with a true √2.
pub(super) type Length = u64;

/// With [`DIAGONAL`], a solution of `DIAGONAL² = 2 STRAIGHT² - 1`. No fraction with a smaller
/// denominator is nearer to √2, and no route has that many diagonal steps.
pub(super) const STRAIGHT: Length = 1_311_738_121;
const DIAGONAL: Length = 1_855_077_841;

/// A length in cells.
#[inline]
pub(super) fn in_cells(length: Length) -> f64 {
    // Modulo STRAIGHT only the diagonal steps count, and -DIAGONAL is the inverse of DIAGONAL.
    let diagonals = (STRAIGHT - length % STRAIGHT) * DIAGONAL % STRAIGHT;
    ((length - diagonals * DIAGONAL) / STRAIGHT) as f64 + diagonals as f64 * SQRT_2
}

/// The moves that jumps can serve: four, or eight that cut no corners with diagonals of √2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gait {
    pub diagonals: bool,
}

impl Gait {
    /// The length of the shortest way across `offset` without walls.
    #[inline(always)]
    pub fn distance(self, offset: Point) -> Length {
        let (x, y) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
        let extra = if self.diagonals { DIAGONAL - STRAIGHT } else { STRAIGHT };
        Length::from(x.max(y)) * STRAIGHT + Length::from(x.min(y)) * extra
    }

    /// The distance from `from` to the nearest of `goals`.
    #[inline(always)]
    pub fn nearest(self, from: Point, goals: &[Point]) -> Length {
        goals.iter().fold(Length::MAX, |least, &goal| least.min(self.distance(goal - from)))
    }

    /// The first of the two legs across `offset`: the diagonal one, or else the vertical one.
    #[inline(always)]
    pub fn first_leg(self, offset: Point) -> Point {
        if self.diagonals {
            offset.heading() * offset.x.abs().min(offset.y.abs())
        } else {
            Point::new(0, offset.y)
        }
    }
}
