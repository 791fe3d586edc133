//! Decodes pictures into costs, row by row where the format allows.

mod bmp;
mod png;
mod pnm;
mod samples;

use std::io::{BufReader, ErrorKind, Seek};

use gridway::{Buffer, Grid, GridBuilder};
use image::{ImageDecoder, ImageError};

use self::samples::Samples;
use super::palette::Palette;
use super::{LoadOptions, check_size};
use crate::{Error, Input, Result};

/// What a pixel means.
pub(super) trait Shading {
    /// A pixel as one byte.
    fn flatten(&self, grey: u8, alpha: u8) -> u8;

    /// The cost of a code that `flatten` gave.
    fn cost(&self, code: u8) -> f64;
}

pub(super) fn read(
    input: &mut Input,
    options: &LoadOptions,
    shading: &impl Shading,
) -> Result<Grid> {
    let head = input.head(64)?;
    input.rewind()?;
    let painter = Painter { options, shading, file_len: input.len() };
    let file = BufReader::with_capacity(1 << 15, input);
    match head[..] {
        [0x89, b'P', ..] => png::read(file, &painter),
        [b'P', b'1'..=b'7', ..] => pnm::read(file, &painter),
        [b'B', b'M', ..] => bmp::read(file, &head, &painter),
        _ => Err(Error::content("this is not a PNG, PGM or BMP picture")),
    }
}

/// What the decoders share.
struct Painter<'a, S> {
    options: &'a LoadOptions,
    shading: &'a S,
    file_len: u64,
}

impl<S: Shading> Painter<'_, S> {
    /// Starts the grid, unless it has more pixels than the file can hold at `density` to a byte.
    fn builder(&self, (width, height): (u32, u32), density: u64) -> Result<GridBuilder> {
        check_size(width as usize, height as usize, self.file_len.saturating_mul(density))?;
        self.options.builder(width as usize, height as usize)
    }

    /// A brush for rows of up to `width` pixels. `entry` gives the grey and alpha of an index.
    fn brush(
        &self,
        samples: Samples,
        width: usize,
        entry: impl Fn(u8) -> (u8, u8),
    ) -> Result<Brush<'_, S>> {
        let shading = self.shading;
        let palette = Palette::new(|code| match samples {
            Samples::Indices { bits } => (u32::from(code) < 1 << bits).then(|| {
                let (grey, alpha) = entry(code);
                shading.cost(shading.flatten(grey, alpha))
            }),
            _ => Some(shading.cost(code)),
        });
        Ok(Brush { shading, samples, palette, codes: Buffer::zeroed(width.next_multiple_of(8))? })
    }

    /// For the rarer kinds of file, which their decoder gives only in one piece.
    fn read_whole(&self, decoder: impl ImageDecoder, density: u64) -> Result<Grid> {
        const PIECE: usize = 4096;
        let mut builder = self.builder(decoder.dimensions(), density)?;
        let colour = decoder.color_type();
        let (channels, size) =
            (colour.channel_count().into(), usize::from(colour.bytes_per_pixel()));
        let samples = match size > channels {
            true => Samples::Words { channels, big_endian: cfg!(target_endian = "big") },
            false => Samples::Bytes { channels },
        };
        let mut all = Buffer::zeroed(decoder.total_bytes().try_into().unwrap_or(usize::MAX))?;
        decoder.read_image(&mut all).map_err(from_image)?;
        let mut brush = self.brush(samples, PIECE, opaque)?;
        for pixels in all.chunks(PIECE * size) {
            brush.paint(pixels, pixels.len() / size, &mut builder)?;
        }
        Ok(builder.finish()?)
    }
}

/// Turns pixels of one layout into cells.
struct Brush<'a, S> {
    shading: &'a S,
    samples: Samples,
    palette: Palette,
    codes: Buffer<u8>,
}

impl<S: Shading> Brush<'_, S> {
    /// Appends the first `count` pixels of `bytes`.
    fn paint(&mut self, bytes: &[u8], count: usize, builder: &mut GridBuilder) -> Result<()> {
        let codes = self.samples.codes(bytes, &mut self.codes, self.shading);
        self.palette.push(&codes[..count], builder)
    }
}

fn opaque(grey: u8) -> (u8, u8) {
    (grey, u8::MAX)
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::content(format!("the picture is damaged: {why}"))
}

fn from_io(error: std::io::Error) -> Error {
    if error.kind() == ErrorKind::UnexpectedEof { damaged("it is cut short") } else { error.into() }
}

fn from_image(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => from_io(error),
        ImageError::Decoding(error) => damaged(error),
        other => Error::content(format!("cannot read this picture: {other}")),
    }
}
