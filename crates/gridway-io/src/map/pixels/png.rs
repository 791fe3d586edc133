//! PNG.

use std::io::{BufRead, Seek};

use gridway::{Buffer, Grid};
use png::{BitDepth, ColorType, Decoder, DecodingError, Info, Limits, Transformations};

use super::samples::{Samples, luma};
use super::{Painter, Shading, damaged, from_io};
use crate::{Error, Result};

/// The most that deflate can shrink data.
const BEST_RATIO: u64 = 1032;

pub(super) fn read(file: impl BufRead + Seek, painter: &Painter<impl Shading>) -> Result<Grid> {
    let mut decoder = Decoder::new_with_limits(file, Limits { bytes: 1 << 30 });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(from_png)?;
    let density = (8 * BEST_RATIO).div_ceil(info.bits_per_pixel() as u64);
    let mut builder = painter.builder(info.size(), density)?;
    let indexed = info.color_type.samples() == 1 && info.bit_depth != BitDepth::Sixteen;
    decoder.set_transformations(if indexed {
        Transformations::IDENTITY
    } else {
        Transformations::EXPAND
    });

    let mut reader = decoder.read_info().map_err(from_png)?;
    let info = reader.info();
    if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != info.size()) {
        return Err(damaged("its first frame does not fill it"));
    }
    let samples = match reader.output_color_type() {
        (_, depth) if indexed => Samples::Indices { bits: depth as u8 },
        (colour, BitDepth::Sixteen) => {
            Samples::Words { channels: colour.samples(), big_endian: true }
        }
        (colour, _) => Samples::Bytes { channels: colour.samples() },
    };
    let width = info.width as usize;
    let mut brush = painter.brush(samples, width, |index| entry(info, index))?;
    if info.interlaced {
        let mut all = Buffer::zeroed(reader.output_buffer_size().unwrap_or(usize::MAX))?;
        let frame = reader.next_frame(&mut all).map_err(from_png)?;
        all.chunks(frame.line_size).try_for_each(|row| brush.paint(row, width, &mut builder))?;
    } else {
        while let Some(row) = reader.next_row().map_err(from_png)? {
            brush.paint(row.data(), width, &mut builder)?;
        }
    }
    Ok(builder.finish()?)
}

/// The grey and alpha of a palette's entry, or of a grey level of up to 8 bits.
fn entry(info: &Info, index: u8) -> (u8, u8) {
    let transparency = info.trns.as_deref().unwrap_or_default();
    if info.color_type == ColorType::Grayscale {
        let white = 255 >> (8 - info.bit_depth as u8);
        return (index * (255 / white), if transparency.last() == Some(&index) { 0 } else { 255 });
    }
    let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
    // Viewers show an index past the palette as black.
    let [red, green, blue] = colours.get(usize::from(index)).copied().unwrap_or_default();
    (luma(red, green, blue), transparency.get(usize::from(index)).copied().unwrap_or(255))
}

fn from_png(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => from_io(error),
        other => damaged(other),
    }
}
