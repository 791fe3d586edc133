//! Small coordinates, and lengths that add up without rounding.

use crate::{Cell, Direction, Moves};

/// A length in the whole units of a [`Scale`].
pub(super) type Length = u64;

/// Longer than any route. A few of these can be added without overflow.
pub(super) const FAR: Length = 1 << 61;

/// A cell of a grid whose sides are at most [`Point::MAX_SIDE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub x: u16,
    pub y: u16,
}

impl Point {
    pub const MAX_SIDE: usize = 1 << 16;

    #[inline]
    pub fn of(cell: Cell) -> Self {
        Self { x: cell.x as u16, y: cell.y as u16 }
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new(self.x.into(), self.y.into())
    }

    #[inline]
    pub fn moved(self, direction: Direction, steps: usize) -> Self {
        let (dx, dy) = direction.offset();
        let along = |from: u16, sign: isize| from.wrapping_add((sign * steps as isize) as u16);
        Self { x: along(self.x, dx), y: along(self.y, dy) }
    }

    /// The first direction of the diagonal-first way to `to`; any if that is the same point.
    #[inline]
    pub fn heading(self, to: Self) -> Direction {
        use Direction::*;
        const BY_SIGNS: [[Direction; 3]; 3] =
            [[NorthWest, North, NorthEast], [West, East, East], [SouthWest, South, SouthEast]];
        let place = |from: u16, to: u16| (to.cmp(&from) as isize + 1) as usize;
        BY_SIGNS[place(self.y, to.y)][place(self.x, to.x)]
    }

    /// The number of steps to `to` on open ground, and how many of them are diagonal.
    #[inline]
    pub fn steps(self, to: Self) -> (usize, usize) {
        let (dx, dy) = (self.x.abs_diff(to.x), self.y.abs_diff(to.y));
        (dx.max(dy).into(), dx.min(dy).into())
    }

    /// Where the diagonal-first way to `to` ends its diagonal steps.
    #[inline]
    pub fn elbow(self, to: Self) -> Self {
        self.moved(self.heading(to), self.steps(to).1)
    }

    /// Its place on the Z-order curve, which keeps most neighbours close.
    pub fn z_order(self) -> u32 {
        let spread = |value: u16| {
            let stages = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
            stages
                .iter()
                .fold(u32::from(value), |bits, (shift, mask)| (bits | bits << shift) & mask)
        };
        spread(self.x) | spread(self.y) << 1
    }
}

/// The lengths of the two kinds of step, as whole numbers in the right ratio.
///
/// Equal routes then compare as equal, in whatever order their parts were added.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    straight: Length,
    diagonal: Length,
}

impl Scale {
    /// Finds the ratio by continued fractions. A diagonal within a billionth of a simple
    /// fraction, yet not equal to it, may have none that is small enough.
    pub fn new(moves: Moves) -> Option<Self> {
        let ratio = moves.open_distance(1, 1);
        let (mut above, mut below) = ((ratio * (1u64 << 52) as f64) as u64, 1u64 << 52);
        let (mut older, mut newer) = ((0, 1), (1, 0));
        loop {
            let term = above.checked_div(below)?;
            (above, below) = (below, above % below);
            (older, newer) = (newer, (term * newer.0 + older.0, term * newer.1 + older.1));
            let (diagonal, straight) = newer;
            if straight > 1 << 32 {
                return None;
            }
            if (diagonal as f64 / straight as f64 - ratio).abs() <= 4.0 * f64::EPSILON {
                return Some(Self { straight, diagonal });
            }
        }
    }

    /// The length of the shortest way between two points on open ground.
    #[inline]
    pub fn between(self, from: Point, to: Point) -> Length {
        let (steps, diagonals) = from.steps(to);
        (steps - diagonals) as Length * self.straight + diagonals as Length * self.diagonal
    }

    /// `length` in cells, exact if that is a whole number.
    #[inline]
    pub fn cells(self, length: Length) -> f64 {
        (length / self.straight) as f64 + (length % self.straight) as f64 / self.straight as f64
    }
}
