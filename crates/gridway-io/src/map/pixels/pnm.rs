//! PGM and its relatives.

use std::io::BufRead;

use gridway::Grid;
use image::ImageDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};

use super::samples::Samples;
use super::{Painter, Shading, from_image, from_io, opaque};
use crate::Result;
use crate::input::BLOCK;

pub(super) fn read(file: impl BufRead, painter: &Painter<impl Shading>) -> Result<Grid> {
    let decoder = PnmDecoder::new(file).map_err(from_image)?;
    match (decoder.subtype(), decoder.header().maximal_sample()) {
        (PnmSubtype::Graymap(SampleEncoding::Binary), 255) => {}
        (PnmSubtype::Bitmap(SampleEncoding::Binary), _) => return painter.read_whole(decoder, 8),
        _ => return painter.read_whole(decoder, 1),
    }
    // What robots save: after the header, one byte for each pixel.
    let (width, height) = decoder.dimensions();
    let mut builder = painter.builder((width, height), 1)?;
    let (mut file, cells) = (decoder.into_inner().0, width as usize * height as usize);
    let mut brush = painter.brush(Samples::Indices { bits: 8 }, 0, opaque)?;
    let mut greys = vec![0; BLOCK.min(cells)];
    for first in (0..cells).step_by(BLOCK) {
        let greys = &mut greys[..BLOCK.min(cells - first)];
        file.read_exact(greys).map_err(from_io)?;
        brush.paint(greys, greys.len(), &mut builder)?;
    }
    Ok(builder.finish()?)
}
