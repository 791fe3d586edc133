//! The sum of the penalties on each cell.

use std::ops::Range;

use super::bits::{WORD, pieces};
use super::paged::{Paged, reserve};
use crate::Result;
use crate::costs::{Number, is_whole};

/// Penalties by index. Only the blocks that the edge of a zone runs through hold one for each cell.
///
/// Nothing is ever subtracted, so a tiny penalty survives beside a huge one.
#[derive(Clone, Debug, Default)]
pub(super) struct Penalties {
    blocks: Paged<Block>,
    details: Vec<[f64; WORD]>,
    has_fractions: bool,
}

/// The penalties on 64 cells.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// What all of them bear.
    shared: f64,
    /// One more than the place in `details` of what each bears besides; 0 if nothing.
    detail: usize,
}

impl Penalties {
    #[inline(always)]
    pub fn add(&mut self, cells: Range<usize>, penalty: f64) -> Result<()> {
        self.has_fractions |= !is_whole(penalty);
        let whole = cells.start.div_ceil(WORD)..cells.end / WORD;
        if whole.start > whole.end {
            return self.add_within_block(cells, penalty);
        }
        self.add_within_block(cells.start..whole.start * WORD, penalty)?;
        self.add_within_block(whole.end * WORD..cells.end, penalty)?;
        self.blocks.update(whole, |block| block.shared += penalty)
    }

    #[inline(always)]
    fn add_within_block(&mut self, cells: Range<usize>, penalty: f64) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        let block = self.blocks.get_mut(cells.start / WORD)?;
        if block.detail == 0 {
            reserve(&mut self.details, 1)?;
            self.details.push([0.0; WORD]);
            block.detail = self.details.len();
        }
        let sums = &mut self.details[block.detail - 1][cells.start % WORD..][..cells.len()];
        sums.iter_mut().for_each(|sum| *sum += penalty);
        Ok(())
    }

    /// Whether any cell of a block of 64 may bear a penalty.
    #[inline(always)]
    pub fn touch(&self, block: usize) -> bool {
        let block = self.blocks.get(block);
        block.shared != 0.0 || block.detail != 0
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        let block = self.blocks.get(index / WORD);
        block.shared + self.detail(block)[index % WORD]
    }

    /// Adds the penalties to the `costs` of the cells from index `start` on.
    #[inline(always)]
    pub fn add_to<T: Number>(&self, start: usize, costs: &mut [T]) {
        if self.blocks.is_blank() {
            return;
        }
        for (number, part) in pieces(start..start + costs.len()) {
            if self.touch(number) {
                let block = self.blocks.get(number);
                let costs = &mut costs[number * WORD + part.start - start..];
                for (cost, own) in costs.iter_mut().zip(&self.detail(block)[part]) {
                    *cost = cost.plus(T::from_f64(block.shared + own));
                }
            }
        }
    }

    /// The largest penalty, and whether all of them are whole numbers.
    pub fn summary(&self) -> (f64, bool) {
        let most = |&block: &Block| {
            // Penalties sort as their bits do, and integers compare faster.
            let own = self.details.get(block.detail.wrapping_sub(1));
            let bits = own.map_or(0, |own| own.iter().fold(0, |most, own| own.to_bits().max(most)));
            block.shared + f64::from_bits(bits)
        };
        (self.blocks.values().iter().map(most).fold(0.0, f64::max), !self.has_fractions)
    }

    #[inline(always)]
    fn detail(&self, block: Block) -> &[f64; WORD] {
        self.details.get(block.detail.wrapping_sub(1)).unwrap_or(&[0.0; WORD])
    }
}
