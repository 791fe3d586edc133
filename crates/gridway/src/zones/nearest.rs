//! Which cells of a set are nearest to others, in a straight line.

use fearless_simd::Simd;

use super::{Level, Mask, Region, Span};
use crate::bits::{WORD, scatter};
use crate::effort::Effort;
use crate::simd::vectorised;
use crate::{Buffer, Cell, Rect, Result};

/// A cell that was found, and the square of its distance. Nearer ones sort first, then row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Near {
    square: Level,
    y: usize,
    x: usize,
}

#[inline(always)]
fn square(dx: usize, dy: usize) -> Level {
    (dx as u64).pow(2) + (dy as u64).pow(2)
}

impl Mask {
    /// For each of `cells`, which are in the area and sorted by row, its nearest cell within
    /// `level`.
    pub fn nearest_to_each(&self, cells: &[Cell], level: Level) -> Result<Vec<Option<Cell>>> {
        let area = self.area();
        let mut found = vec![Near { square: level, y: usize::MAX, x: 0 }; cells.len()];
        for downwards in [true, false] {
            let (mut latest, mut rows, mut passed) = (Latest::new(area)?, area.y.clone(), None);
            vectorised!(|simd| for turn in 0..cells.len() {
                let place = if downwards { turn } else { cells.len() - 1 - turn };
                while passed != Some(cells[place].y) {
                    passed = if downwards { rows.next() } else { rows.next_back() };
                    let Some(y) = passed else { break };
                    latest.pass(simd, y, self.row(y));
                }
                latest.improve(cells[place], &mut found[place]);
            });
        }
        Ok(found
            .iter()
            .map(|near| (near.y != usize::MAX).then_some(Cell::new(near.x, near.y)))
            .collect())
    }
}

/// The rows of the last cells that a sweep has met, plus one; 0 where it has met none.
struct Latest {
    left: usize,
    by_column: Buffer<[u32; WORD]>,
    by_word: Vec<u32>,
}

impl Latest {
    fn new(area: &Rect) -> Result<Self> {
        let words = area.x.len().div_ceil(WORD);
        Ok(Self { left: area.x.start, by_column: Buffer::zeroed(words)?, by_word: vec![0; words] })
    }

    #[inline(always)]
    fn pass(&mut self, simd: impl Simd, y: usize, row: &[u64]) {
        for ((columns, latest), &word) in self.by_column.iter_mut().zip(&mut self.by_word).zip(row)
        {
            if word != 0 {
                *latest = y as u32 + 1;
                scatter(simd, word, *latest, columns);
            }
        }
    }

    /// Looks for something nearer to `cell` than `best`, word by word outwards.
    #[inline(always)]
    fn improve(&self, cell: Cell, best: &mut Near) {
        let (x, row) = (cell.x - self.left, cell.y as u32 + 1);
        for away in 0..self.by_word.len() {
            if square(away.saturating_sub(1) * WORD, 0) > best.square {
                break;
            }
            let sides = [(x / WORD).wrapping_sub(away), x / WORD + away];
            for &word in &sides[usize::from(away == 0)..] {
                let Some(&latest @ 1..) = self.by_word.get(word) else { continue };
                let first = word * WORD;
                let dx = x.abs_diff(x.clamp(first, first + WORD - 1));
                if square(dx, latest.abs_diff(row) as usize) > best.square {
                    continue;
                }
                let (columns, mut squares, mut least) =
                    (&self.by_column[word], [0; WORD], Level::MAX);
                for bit in 0..WORD {
                    let (dx, dy) =
                        (((first + bit) as u32).abs_diff(x as u32), columns[bit].abs_diff(row));
                    squares[bit] = if columns[bit] == 0 {
                        Level::MAX
                    } else {
                        square(dx as usize, dy as usize)
                    };
                    least = least.min(squares[bit]);
                }
                let mut place = u64::MAX;
                for bit in 0..WORD {
                    let own = u64::from(columns[bit]) * WORD as u64 + bit as u64;
                    place = place.min(if squares[bit] == least { own } else { u64::MAX });
                }
                let (y, bit) = ((place / WORD as u64) as usize - 1, (place % WORD as u64) as usize);
                *best = Near { square: least, y, x: self.left + first + bit }.min(*best);
            }
        }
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
