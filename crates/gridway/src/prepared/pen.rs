//! Turns a chain of corners into waypoints, without needless turns.

use super::geometry::Point;
use super::runs::Runs;

/// Draws a shortest route, part by part.
pub(super) struct Pen<'a> {
    pub runs: &'a Runs,
    pub has_diagonals: bool,
    /// The start, the turns, and where the pen is.
    pub drawn: &'a mut Vec<Point>,
}

impl Pen<'_> {
    pub fn start(&mut self, start: Point) {
        self.drawn.clear();
        self.drawn.push(start);
    }

    pub fn waypoints(&self) -> &[Point] {
        self.drawn
    }

    #[inline]
    fn here(&self) -> Point {
        self.drawn[self.drawn.len() - 1]
    }

    /// Goes to a point that the pen [reaches](Runs::reaches).
    #[inline]
    pub fn walk_to(&mut self, to: Point) {
        self.walk_through(self.here().elbow(to), to);
    }

    /// Goes to a point that [reaches](Runs::reaches) the pen.
    #[inline]
    pub fn walk_back_to(&mut self, to: Point) {
        self.walk_through(to.elbow(self.here()), to);
    }

    /// Adds waypoints that were drawn before. Only the joint can need straightening.
    #[inline]
    pub fn copy(&mut self, waypoints: &[Point]) {
        let (joint, rest) = waypoints.split_at(waypoints.len().min(2));
        joint.iter().for_each(|&point| self.line_to(point));
        self.drawn.extend_from_slice(rest);
    }

    #[inline]
    fn walk_through(&mut self, elbow: Point, to: Point) {
        for point in [elbow, to] {
            if self.has_diagonals { self.line_to(point) } else { self.stairs_to(point) }
        }
    }

    /// Follows a clear line with straight steps only, in as large stairs as fit.
    fn stairs_to(&mut self, to: Point) {
        let from = self.here();
        let turns = [Point { x: to.x, y: from.y }, Point { x: from.x, y: to.y }];
        if let Some(turn) = turns.into_iter().find(|&turn| self.can_turn(from, turn, to)) {
            self.line_to(turn);
            self.line_to(to);
        } else {
            self.stairs_to(from.moved(from.heading(to), from.steps(to).0 / 2));
            self.stairs_to(to);
        }
    }

    #[inline]
    fn can_turn(&self, from: Point, turn: Point, to: Point) -> bool {
        self.runs.is_clear(from, turn) && self.runs.is_clear(to, turn)
    }

    /// Follows a clear line. If the last leg but one is parallel to it, joins the two if they fit.
    fn line_to(&mut self, to: Point) {
        let from = self.here();
        if from == to {
            return;
        }
        let (heading, count) = (from.heading(to), self.drawn.len());
        match self.drawn[..] {
            [.., before, _] if before.heading(from) == heading => self.drawn[count - 1] = to,
            [.., first, second, _] if first.heading(second) == heading => {
                let late = second.moved(heading, from.steps(to).0);
                let early = from.moved(heading.opposite(), first.steps(second).0);
                if self.can_turn(second, late, to) {
                    self.drawn[count - 2..].copy_from_slice(&[late, to]);
                } else if self.can_turn(first, early, from) {
                    self.drawn.truncate(count - 2);
                    self.line_to(early);
                    self.line_to(to);
                } else {
                    self.drawn.push(to);
                }
            }
            _ => self.drawn.push(to),
        }
    }
}
