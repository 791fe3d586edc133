//! What can be reached from a cell in a straight line, or with one turn.

use super::exits::Exits;
use super::geometry::Point;
use crate::{Buffer, Direction, Result};

/// A number of steps for each cell and direction.
pub(super) struct Runs {
    width: usize,
    /// A count stops at 255. The rest of a longer run is found 254 steps on.
    counts: Buffer<[u8; 8]>,
}

impl Runs {
    /// Counts the steps to the next wall, or onto a cell whose index `stops` accepts.
    pub fn until(exits: &Exits, stops: impl Fn(usize) -> bool) -> Result<Self> {
        let mut buffer = Buffer::filled(exits.shape.cells(), [0u8; 8])?;
        let counts = &mut *buffer;
        for direction in Direction::ALL {
            exits.sweep(direction, |here, next| {
                if let Some(next) = next {
                    let onward = if stops(next) { 0 } else { counts[next][direction as usize] };
                    counts[here][direction as usize] = onward.saturating_add(1);
                }
            })?;
        }
        Ok(Self { width: exits.shape.width, counts: buffer })
    }

    #[inline(always)]
    pub fn get(&self, from: Point, direction: Direction) -> usize {
        let index = usize::from(from.y) * self.width + usize::from(from.x);
        match self.counts[index][direction as usize] {
            u8::MAX => self.get_long(from, direction),
            count => count.into(),
        }
    }

    #[inline(never)]
    fn get_long(&self, from: Point, direction: Direction) -> usize {
        254 + self.get(from.moved(direction, 254), direction)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.counts)
    }

    /// Whether the straight or diagonal line between two points is within one run.
    #[inline(always)]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.get(from, from.heading(to)) >= from.steps(to).0
    }

    /// Whether `to` can be reached by diagonal steps and then straight ones.
    #[inline(always)]
    pub fn reaches(&self, from: Point, to: Point) -> bool {
        let elbow = from.elbow(to);
        self.is_clear(from, elbow) && self.is_clear(to, elbow)
    }
}
