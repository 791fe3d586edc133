//! Which cells of a set are nearest to others, in a straight line.

use super::bits::{WORD, scatter};
use super::{Level, Mask, Region, Span};
use crate::effort::Effort;
use crate::simd::vectorised;
use crate::{Buffer, Cell, Result};

/// A cell that was found, and the square of its distance. Nearer ones sort first, then row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Near {
    pub square: Level,
    pub y: usize,
    pub x: usize,
}

#[inline(always)]
fn square(dx: usize, dy: usize) -> Level {
    (dx as u64).pow(2) + (dy as u64).pow(2)
}

impl Mask {
    /// For each of `cells`, which are in the area and sorted by row, its nearest cell within `level`.
    pub fn nearest_to_each(&self, cells: &[Cell], level: Level) -> Result<Vec<Option<Near>>> {
        let (area, mut found) = (self.area(), vec![None; cells.len()]);
        for downwards in [true, false] {
            // For each column, one more than the latest row with a cell; 0 if there was none.
            let mut latest = Buffer::<[u32; WORD]>::zeroed(self.stride)?;
            let mut rows = area.y.clone();
            let mut passed = None;
            for turn in 0..cells.len() {
                let place = if downwards { turn } else { cells.len() - 1 - turn };
                let cell = cells[place];
                while passed != Some(cell.y) {
                    passed = if downwards { rows.next() } else { rows.next_back() };
                    let Some(y) = passed else { break };
                    vectorised!(for (latest, &word) in latest.iter_mut().zip(self.row(y)) {
                        scatter(word, y as u32 + 1, latest);
                    });
                }
                let (latest, best): (_, &mut Option<Near>) =
                    (latest.as_flattened(), &mut found[place]);
                for dx in 0..area.x.len() {
                    if square(dx, 0) > best.map_or(level, |best| best.square) {
                        break;
                    }
                    for x in [cell.x.wrapping_sub(dx), cell.x + dx] {
                        let row = latest.get(x.wrapping_sub(area.x.start));
                        if let Some(y) = row.and_then(|&row| (row as usize).checked_sub(1)) {
                            let near = Near { square: square(dx, y.abs_diff(cell.y)), y, x };
                            if best.map_or(near.square <= level, |best| near < best) {
                                *best = Some(near);
                            }
                        }
                    }
                }
            }
        }
        Ok(found)
    }
}

impl Region {
    /// All of its cells that are as near to one of `goals` as any is.
    pub fn nearest_to_any(self, goals: &[Cell], effort: Effort) -> Result<Vec<Cell>> {
        let mut goals = goals.to_vec();
        goals.sort_unstable_by_key(|goal| (goal.x, goal.y));
        // In each column only the goal nearest to the row at hand matters.
        let mut columns: Vec<_> = goals.chunk_by(|a, b| a.x == b.x).collect();
        let (mut least, mut found, mut work) = (Level::MAX, Vec::new(), 0);
        let mut search_row = |row: &[Span]| {
            let (y, mut next) = (row[0].y, 0);
            for column in &mut columns {
                while column
                    .get(1)
                    .is_some_and(|goal| goal.y.abs_diff(y) <= column[0].y.abs_diff(y))
                {
                    *column = &column[1..];
                }
                let (goal, dy) = (column[0], column[0].y.abs_diff(y));
                if square(0, dy) > least {
                    continue;
                }
                next += row[next..].iter().take_while(|span| span.end <= goal.x).count();
                for span in &row[next.saturating_sub(1)..row.len().min(next + 1)] {
                    let x = goal.x.clamp(span.start, span.end - 1);
                    let distance = square(x.abs_diff(goal.x), dy);
                    if distance < least {
                        found.clear();
                        least = distance;
                    }
                    found.extend((distance == least).then_some(Cell::new(x, y)));
                }
            }
            work += columns.len() + row.len();
            if work > 1 << 20 { effort.report(0.5).map(|()| work = 0) } else { Ok(()) }
        };
        let mut row: Vec<Span> = Vec::new();
        self.try_for_each(|span| {
            if row.first().is_some_and(|first| first.y != span.y) {
                search_row(&row)?;
                row.clear();
            }
            row.push(span);
            Ok(())
        })?;
        if !row.is_empty() {
            search_row(&row)?;
        }
        Ok(found)
    }
}
