//! BMP.

use std::io::{BufRead, Seek, SeekFrom};

use gridway::Grid;
use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;

use super::samples::{Samples, luma};
use super::{Painter, Shading, from_image, from_io};
use crate::Result;
use crate::input::BLOCK;

/// `head` is the start of `file`.
pub(super) fn read(
    mut file: impl BufRead + Seek,
    head: &[u8],
    painter: &Painter<impl Shading>,
) -> Result<Grid> {
    let decoder = BmpDecoder::new(&mut file).map_err(from_image)?;
    let Some(layout) = Layout::of(head) else {
        // Run lengths give at most 255 pixels for two bytes.
        return painter.read_whole(decoder, 128);
    };
    let (width, height) = decoder.dimensions();
    let mut builder = painter.builder((width, height), 8u64.div_ceil(layout.bits.into()))?;
    let (width, height) = (width as usize, height as usize);
    let samples =
        if layout.bits == 24 { Samples::Bgr } else { Samples::Indices { bits: layout.bits } };
    let mut brush = painter.brush(samples, width, |index| {
        let colour = decoder.get_palette().and_then(|colours| colours.get(usize::from(index)));
        (colour.map_or(0, |&[red, green, blue]| luma(red, green, blue)), u8::MAX)
    })?;

    let stride = (width * usize::from(layout.bits)).div_ceil(32) * 4;
    let band_rows = (BLOCK / stride).clamp(1, height);
    let mut band = vec![0; band_rows * stride];
    for top in (0..height).step_by(band_rows) {
        let rows = band_rows.min(height - top);
        let first = if layout.top_down { top } else { height - top - rows };
        file.seek(SeekFrom::Start(layout.start + first as u64 * stride as u64))?;
        file.read_exact(&mut band[..rows * stride]).map_err(from_io)?;
        for y in 0..rows {
            let place = if layout.top_down { y } else { rows - 1 - y };
            brush.paint(&band[place * stride..][..stride], width, &mut builder)?;
        }
    }
    Ok(builder.finish()?)
}

/// Where the rows of an uncompressed file lie. Reading them in place spares a copy in full colour.
struct Layout {
    start: u64,
    bits: u8,
    top_down: bool,
}

impl Layout {
    fn of(head: &[u8]) -> Option<Self> {
        let field = |at: usize| Some(u32::from_le_bytes(*head.get(at..)?.first_chunk()?));
        let (header_len, bits, compression) = (field(14)?, field(26)? >> 16, field(30)?);
        (header_len >= 40 && compression == 0 && matches!(bits, 1 | 4 | 8 | 24)).then_some(Self {
            start: field(10)?.into(),
            bits: bits as u8,
            top_down: field(22)?.cast_signed() < 0,
        })
    }
}
