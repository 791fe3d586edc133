//! Turns a case's symbols into costs, and notes who stands where.

use gridway::{Cell, GridBuilder};

use super::case::{Costs, new_grid};
use super::{Problem, Result};

/// Cells that are gathered before they go to the grid.
pub(super) const PENDING: usize = 8192;

/// Cells translated at a time. A block may run past the last of them, into spare bytes.
pub(super) const BLOCK: usize = 64;

const WALL: u8 = 0;
const FLOOR: u8 = 1;
const GUARD: u8 = 2;

/// The bits that no cost has and every other code has some of.
const NOT_A_COST: u8 = !3;

/// Room for symbols that have not gone to the grid yet. One serves every case.
pub(super) type Pending = [u8; PENDING + BLOCK];

/// The people and monsters of a case.
#[derive(Default)]
pub(super) struct Marks {
    /// S.
    pub start: Option<Cell>,
    /// Angel, or F.
    pub goal: Option<Cell>,
    /// The friends, or the monsters.
    pub crowd: Vec<Cell>,
}

/// A case's cells, as they arrive.
pub(super) struct Cells<'a> {
    problem: Problem,
    width: usize,
    /// A small case has none, and stays in `pending` to its end.
    builder: Option<Box<GridBuilder>>,
    /// The number of cells that the builder has.
    built: usize,
    pending: &'a mut Pending,
    /// The number of costs at the start of `pending`.
    filled: usize,
    marks: Marks,
}

impl<'a> Cells<'a> {
    #[inline]
    pub fn new(
        problem: Problem,
        width: usize,
        height: usize,
        pending: &'a mut Pending,
    ) -> Result<Self> {
        let large = width * height > PENDING / 2;
        let builder = if large { Some(Box::new(new_grid(width, height)?)) } else { None };
        Ok(Self { problem, width, builder, built: 0, pending, filled: 0, marks: Marks::default() })
    }

    /// Where to put symbols for [`Cells::accept`]: at least half of [`PENDING`], then a spare
    /// block.
    #[inline]
    pub fn room(&mut self) -> Result<&mut [u8]> {
        if self.filled > PENDING / 2
            && let Some(builder) = &mut self.builder
        {
            builder.push(&self.pending[..self.filled])?;
            self.built += std::mem::take(&mut self.filled);
        }
        Ok(&mut self.pending[self.filled..])
    }

    /// Takes the first `count` symbols in the room, up to any that is not allowed. Says how many.
    pub fn accept(&mut self, count: usize) -> Result<usize> {
        let (first, end, guard) = (self.filled, self.filled + count, self.guard());
        self.pending[end..][..BLOCK].fill(b'.');
        for start in (first..end).step_by(BLOCK) {
            let block = &mut self.pending[start..][..BLOCK];
            let mut all = 0;
            for symbol in block {
                *symbol = code(*symbol, guard);
                all |= *symbol;
            }
            if all & NOT_A_COST != 0
                && let Some(refused) = self.note_block(start)?
            {
                self.filled = refused;
                return Ok(refused - first);
            }
        }
        self.filled = end;
        Ok(count)
    }

    /// Takes one symbol, and says whether it is allowed.
    #[inline]
    pub fn accept_one(&mut self, symbol: char) -> Result<bool> {
        let code = code(u8::try_from(symbol).unwrap_or(u8::MAX), self.guard());
        self.room()?[0] = code;
        let allowed = code & NOT_A_COST == 0 || self.note(self.filled)?;
        self.filled += usize::from(allowed);
        Ok(allowed)
    }

    /// Ends the case. If it is small, its costs are appended to `small`.
    #[inline]
    pub fn finish(self, height: usize, small: &mut Vec<u8>) -> Result<(Costs, Marks)> {
        let rest = &self.pending[..self.filled];
        let Some(mut builder) = self.builder else {
            small.extend_from_slice(rest);
            return Ok((Costs::Small { width: self.width, height }, self.marks));
        };
        builder.push(rest)?;
        Ok((Costs::Large(Box::new(builder.finish()?)), self.marks))
    }

    /// The symbol of a guard, or a byte that matches no symbol.
    fn guard(&self) -> u8 {
        if self.problem == Problem::Rescue { b'x' } else { 0 }
    }

    /// Notes each mark of the block at `start`, up to the place of one that is not allowed.
    fn note_block(&mut self, start: usize) -> Result<Option<usize>> {
        for start in (start..start + BLOCK).step_by(8) {
            let mut word = [0; 8];
            word.copy_from_slice(&self.pending[start..start + 8]);
            let mut marks = u64::from_le_bytes(word) & u64::from_le_bytes([NOT_A_COST; 8]);
            while marks != 0 {
                let offset = marks.trailing_zeros() as usize / 8;
                if !self.note(start + offset)? {
                    return Ok(Some(start + offset));
                }
                marks &= !(0xff << (8 * offset));
            }
        }
        Ok(None)
    }

    /// Notes the mark at `place` and leaves floor there, if it is allowed.
    #[inline]
    fn note(&mut self, place: usize) -> Result<bool> {
        let index = self.built + place;
        let cell = Cell::new(index % self.width, index / self.width);
        let Marks { start, goal, crowd } = &mut self.marks;
        match (self.problem, self.pending[place].to_ascii_lowercase()) {
            (Problem::Rescue, b'r') | (Problem::SafePath, b'm') => {
                let bytes = size_of_val(&crowd[..]);
                crowd.try_reserve(1).map_err(|_| gridway::Error::OutOfMemory { bytes })?;
                crowd.push(cell);
            }
            (Problem::Rescue, b'a') | (Problem::SafePath, b'f') if goal.is_none() => {
                *goal = Some(cell);
            }
            (Problem::SafePath, b's') if start.is_none() => *start = Some(cell),
            _ => return Ok(false),
        }
        self.pending[place] = FLOOR;
        Ok(true)
    }
}

/// The cost of a plain cell; any other printable symbol stays as it is. Free of branches, so that
/// a block of them becomes vector code.
#[inline(always)]
fn code(symbol: u8, guard: u8) -> u8 {
    let mut code = symbol.max(!NOT_A_COST + 1);
    code = if symbol == b'#' { WALL } else { code };
    code = if symbol == b'.' { FLOOR } else { code };
    if symbol | 0x20 == guard { GUARD } else { code }
}
