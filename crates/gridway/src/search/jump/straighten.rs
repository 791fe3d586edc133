//! Takes needless turns out of a route.
//!
//! A route through jump points hugs the walls, in stairs where they slant. Legs can change places
//! without changing its length, so legs of one heading are brought together where there is room.

use std::hint::select_unpredictable;

use super::geometry::{Gait, Point};
use super::walls::Walls;
use crate::Cell;

/// Fills `points` with the ends and turns of the route that leads back from `goal` through `stops`.
pub(super) fn straighten(
    walls: &mut Walls,
    gait: Gait,
    goal: Point,
    stops: impl Iterator<Item = Point>,
    points: &mut Vec<Cell>,
) {
    let (mut turns, mut later) = (Turns::starting_at(goal, 64), goal);
    for stop in stops {
        turns.go_to(stop + gait.first_leg(later - stop));
        turns.go_to(stop);
        later = stop;
    }
    let turns = turns.points;
    let heading = |leg: usize| (turns[leg + 1] - turns[leg]).heading();
    let mut straight = Turns::starting_at(goal, turns.len());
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
    points.extend(straight.points.iter().rev().map(|turn| turn.cell()));
}

/// A route's ends and turns.
struct Turns {
    points: Vec<Point>,
    /// That of the last leg.
    heading: Point,
}

impl Turns {
    fn starting_at(first: Point, capacity: usize) -> Self {
        let mut points = Vec::with_capacity(capacity);
        points.push(first);
        Self { points, heading: Point::ZERO }
    }

    /// Adds a straight or diagonal leg, or lengthens the last one.
    #[inline(always)]
    fn go_to(&mut self, next: Point) {
        let count = self.points.len();
        let heading = (next - self.points[count - 1]).heading();
        let heading = select_unpredictable(heading == Point::ZERO, self.heading, heading);
        let last = count - usize::from(heading == self.heading);
        self.points.push(next);
        self.points[last] = next;
        self.points.truncate(last + 1);
        self.heading = heading;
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

/// Where to turn on a way of two legs from `from` to `to`, as short as without walls, if one is
/// clear.
pub(super) fn single_turn(walls: &mut Walls, gait: Gait, from: Point, to: Point) -> Option<Point> {
    let first = gait.first_leg(to - from);
    let second = to - from - first;
    // The second leg is straight, which is the quicker to test.
    if walls.is_clear(to, second * -1) && walls.is_clear(from, first) {
        return Some(from + first);
    }
    (walls.is_clear(from, second) && walls.is_clear(from + second, first)).then_some(from + second)
}
