//! How pixels lie in bytes.

use super::Shading;
use crate::simd::vectorised;

#[derive(Clone, Copy)]
pub(super) enum Samples {
    /// Entries of a palette, or levels of grey, of 1, 2, 4 or 8 bits.
    Indices { bits: u8 },
    /// Grey, grey and alpha, RGB or RGBA.
    Bytes { channels: usize },
    /// The same in 16 bits, of which the high byte is enough.
    Words { channels: usize, big_endian: bool },
    /// Blue, green and red.
    Bgr,
}

impl Samples {
    /// One byte for each pixel, its index or what `shading` makes of it, in `room` if need be.
    pub fn codes<'a>(
        self,
        bytes: &'a [u8],
        room: &'a mut [u8],
        shading: &impl Shading,
    ) -> &'a [u8] {
        macro_rules! each {
            ($pixel:pat => $grey:expr, $alpha:expr) => {
                vectorised!(for (code, &$pixel) in room.iter_mut().zip(bytes.as_chunks().0) {
                    *code = shading.flatten($grey, $alpha);
                })
            };
        }
        match self {
            Self::Indices { bits: 1 } => unpack::<8>(bytes, room),
            Self::Indices { bits: 2 } => unpack::<4>(bytes, room),
            Self::Indices { bits: 4 } => unpack::<2>(bytes, room),
            Self::Indices { .. } => return bytes,
            Self::Bytes { channels: 1 } => each!([grey] => grey, 255),
            Self::Bytes { channels: 2 } => each!([grey, alpha] => grey, alpha),
            Self::Bytes { channels: 3 } => each!([r, g, b] => luma(r, g, b), 255),
            Self::Bytes { .. } => each!([r, g, b, alpha] => luma(r, g, b), alpha),
            Self::Bgr => each!([b, g, r] => luma(r, g, b), 255),
            Self::Words { channels, big_endian } => {
                let (words, shift) = (bytes.as_chunks().0, if big_endian { 0 } else { 8 });
                let mut high = [0; 1024];
                let pixels = high.len() / channels;
                for (words, room) in words.chunks(pixels * channels).zip(room.chunks_mut(pixels)) {
                    for (high, &word) in high.iter_mut().zip(words) {
                        *high = (u16::from_le_bytes(word) >> shift) as u8;
                    }
                    Self::Bytes { channels }.codes(&high[..words.len()], room, shading);
                }
            }
        }
        room
    }
}

/// Brightness by the weights of Rec. 601, as nav2, OpenCV and Pillow have it.
#[inline(always)]
pub(super) fn luma(red: u8, green: u8, blue: u8) -> u8 {
    ((19595 * u32::from(red) + 38470 * u32::from(green) + 7471 * u32::from(blue) + 32768) >> 16)
        as u8
}

/// Spreads out pixels that are packed `N` to a byte.
fn unpack<const N: usize>(packed: &[u8], pixels: &mut [u8]) {
    let table = &const {
        let (mut table, mut place, bits) = ([[0; N]; 256], 0, 8 / N);
        while place < 256 * N {
            table[place / N][place % N] = ((place / N) as u8) << (place % N * bits) >> (8 - bits);
            place += 1;
        }
        table
    };
    for (pixels, &byte) in pixels.as_chunks_mut().0.iter_mut().zip(packed) {
        *pixels = table[usize::from(byte)];
    }
}
