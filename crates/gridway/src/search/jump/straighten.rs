//! Takes needless turns out of a route.
//!
//! A route through jump points hugs the walls, in stairs where they slant. Legs can change places
//! without changing its length, so legs of one heading are brought together where there is room.

use super::geometry::{Gait, Point};
use super::walls::Walls;
use crate::Cell;

/// Fills `points` with the ends and turns of a route through `stops`, which are listed last first.
pub(super) fn straighten(walls: &mut Walls, gait: Gait, stops: &[Point], points: &mut Vec<Cell>) {
    let mut turns = Turns(Vec::with_capacity(2 * stops.len()));
    for &stop in stops.iter().rev() {
        if let Some(&last) = turns.0.last() {
            turns.go_to(last + gait.first_leg(stop - last));
        }
        turns.go_to(stop);
    }
    let turns = turns.0;
    let heading = |leg: usize| (turns[leg + 1] - turns[leg]).heading();
    let mut straight = Turns(Vec::with_capacity(turns.len()));
    straight.go_to(turns[0]);
    let mut first = 0;
    while first + 1 < turns.len() {
        // The legs from `first` to `last` alternate between two headings.
        let mut last = first + 2;
        while last + 1 < turns.len() && heading(last) == heading(last - 2) {
            last += 1;
        }
        if last > first + 2 {
            straight.climb(walls, gait, &turns[first..=last]);
            first = last;
        } else {
            first += 1;
            straight.go_to(turns[first]);
        }
    }
    points.extend(straight.0.iter().map(|turn| turn.cell()));
}

/// A route's ends and turns.
struct Turns(Vec<Point>);

impl Turns {
    /// Adds a straight or diagonal leg, or lengthens the last one.
    #[inline(always)]
    fn go_to(&mut self, next: Point) {
        match &mut self.0[..] {
            [.., last] if *last == next => {}
            [.., before, last] if (*last - *before).heading() == (next - *last).heading() => {
                *last = next
            }
            _ => self.0.push(next),
        }
    }

    /// Follows `stairs` from their first point, with one turn if possible, and else half by half.
    fn climb(&mut self, walls: &mut Walls, gait: Gait, stairs: &[Point]) {
        let (from, to) = (stairs[0], stairs[stairs.len() - 1]);
        if stairs.len() <= 3 {
            stairs[1..].iter().for_each(|&turn| self.go_to(turn));
        } else if let Some(turn) = single_turn(walls, gait, from, to) {
            self.go_to(turn);
            self.go_to(to);
        } else {
            self.climb(walls, gait, &stairs[..=stairs.len() / 2]);
            self.climb(walls, gait, &stairs[stairs.len() / 2..]);
        }
    }
}

/// Where to turn on a way of two legs from `from` to `to`, as short as without walls, if one is clear.
pub(super) fn single_turn(walls: &mut Walls, gait: Gait, from: Point, to: Point) -> Option<Point> {
    let first = gait.first_leg(to - from);
    let second = to - from - first;
    // The second leg is straight, which is the quicker to test.
    if walls.is_clear(to, second * -1) && walls.is_clear(from, first) {
        return Some(from + first);
    }
    (walls.is_clear(from, second) && walls.is_clear(from + second, first)).then_some(from + second)
}
