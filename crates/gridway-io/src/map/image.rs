//! Pictures whose dark pixels are walls.

use gridway::Grid;

use super::LoadOptions;
use super::pixels::{self, Shading};
use crate::{Input, Result};

pub(super) fn read(input: &mut Input, options: &LoadOptions) -> Result<Grid> {
    pixels::read(input, options, &OverWhite { invert: options.invert })
}

struct OverWhite {
    invert: bool,
}

impl Shading for OverWhite {
    /// 1 if the pixel, laid over white, has under half brightness.
    #[inline(always)]
    fn flatten(&self, grey: u8, alpha: u8) -> u8 {
        (u16::from(255 - grey) * u16::from(alpha) > 255 * 255 / 2).into()
    }

    fn cost(&self, dark: u8) -> f64 {
        if (dark != 0) != self.invert { f64::INFINITY } else { 1.0 }
    }
}
