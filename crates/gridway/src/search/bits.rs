//! Open cells as bits.

use fearless_simd::{prelude::*, u8x64};

use crate::costs::Number;
use crate::terrain::Terrain;

/// One bit for each of the `count <= 64` cells from index `start` on, set if the cell is open.
#[inline(always)]
pub(crate) fn open_bits<S: Simd>(simd: S, terrain: &Terrain, start: usize, count: usize) -> u64 {
    let mut cells = [u8::FAR; 64];
    // A constant length compiles to whole vectors, with no loop.
    if count == 64 {
        terrain.read_flat(start, &mut cells);
    } else {
        terrain.read_flat(start, &mut cells[..count]);
    }
    u8x64::from_slice(simd, &cells).simd_eq(u8x64::splat(simd, 1)).to_bitmask()
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Swaps the rows and columns of a square of bits.
#[inline(always)]
pub(super) fn transpose(lines: &mut [u64; 64]) {
    swap_quarters::<32>(lines);
    swap_quarters::<16>(lines);
    swap_quarters::<8>(lines);
    swap_quarters::<4>(lines);
    swap_quarters::<2>(lines);
    swap_quarters::<1>(lines);
}

/// In each square of `2 * SIZE` bits a side, swaps the two quarters off the diagonal.
#[inline(always)]
fn swap_quarters<const SIZE: usize>(lines: &mut [u64; 64]) {
    let low_halves = u64::MAX / ((1 << SIZE) + 1);
    for square in lines.chunks_exact_mut(2 * SIZE) {
        let (upper, lower) = square.split_at_mut(SIZE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differ = ((*upper >> SIZE) ^ *lower) & low_halves;
            *upper ^= differ << SIZE;
            *lower ^= differ;
        }
    }
}
