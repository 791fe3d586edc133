//! Decodes PNG, PGM and BMP pictures into costs, row by row where the format allows.

use std::io::{BufReader, ErrorKind, Read, Seek};

use gridway::{Buffer, Grid, GridBuilder};
use image::codecs::bmp::BmpDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};
use image::{ImageDecoder, ImageError};
use png::{BitDepth, ColorType, DecodingError, Transformations};

use super::palette::Palette;
use super::{LoadOptions, check_size};
use crate::input::BLOCK;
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
    let (head, bytes) = (input.head(2)?, input.len());
    input.rewind()?;
    let file = BufReader::with_capacity(BLOCK.min(bytes as usize + 1), input);
    let painter = Painter { options, shading };
    match head[..] {
        [0x89, b'P'] => painter.read_png(file, bytes),
        [b'P', b'1'..=b'7'] => painter.read_pnm(file, bytes),
        // Run lengths give at most 255 pixels for two bytes.
        [b'B', b'M'] => painter
            .read_whole(BmpDecoder::new(file).map_err(from_image)?, bytes.saturating_mul(128)),
        _ => Err(Error::content("this is not a PNG, PGM or BMP picture")),
    }
}

struct Painter<'a, S> {
    options: &'a LoadOptions,
    shading: &'a S,
}

/// How pixels lie in a row of bytes.
#[derive(Clone, Copy)]
struct Samples {
    channels: usize,
    /// Whether samples take two bytes, and which of them is the high one.
    high_byte: Option<usize>,
}

impl<S: Shading> Painter<'_, S> {
    fn builder(&self, (width, height): (u32, u32), most: u64) -> Result<GridBuilder> {
        check_size(width as usize, height as usize, most)?;
        self.options.builder(width as usize, height as usize)
    }

    /// The costs of one-byte pixels, given each one's grey and alpha.
    fn palette(&self, pixel: impl Fn(u8) -> Option<(u8, u8)>) -> Palette {
        let shading = self.shading;
        Palette::new(|index| {
            pixel(index).map(|(grey, alpha)| shading.cost(shading.flatten(grey, alpha)))
        })
    }

    fn read_png(&self, file: BufReader<&mut Input>, bytes: u64) -> Result<Grid> {
        let mut decoder = png::Decoder::new_with_limits(file, png::Limits { bytes: 1 << 30 });
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let info = decoder.read_header_info().map_err(from_png)?;
        // Deflate shrinks by 1032 to 1 at best.
        let mut builder = self
            .builder(info.size(), bytes.saturating_mul(1032 * 8) / info.bits_per_pixel() as u64)?;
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
        let (width, interlaced) = (info.width as usize, info.interlaced);
        let (colour, depth) = reader.output_color_type();
        let samples = Samples {
            channels: colour.samples(),
            high_byte: (depth == BitDepth::Sixteen).then_some(0),
        };
        let palette = if indexed {
            self.palette(|index| png_entry(info, index))
        } else {
            self.code_palette()
        };
        let mut codes = Buffer::zeroed(width.next_multiple_of(8))?;
        let mut paint = |row: &[u8]| {
            match depth {
                _ if !indexed => self.flatten(samples, row, &mut codes),
                BitDepth::One => unpack::<8>(row, &mut codes),
                BitDepth::Two => unpack::<4>(row, &mut codes),
                BitDepth::Four => unpack::<2>(row, &mut codes),
                _ => return palette.push(row, &mut builder),
            }
            palette.push(&codes[..width], &mut builder)
        };
        if interlaced {
            let mut all = Buffer::zeroed(reader.output_buffer_size().unwrap_or(usize::MAX))?;
            let frame = reader.next_frame(&mut all).map_err(from_png)?;
            all.chunks(frame.line_size).try_for_each(paint)?;
        } else {
            while let Some(row) = reader.next_row().map_err(from_png)? {
                paint(row.data())?;
            }
        }
        Ok(builder.finish()?)
    }

    fn read_pnm(&self, file: BufReader<&mut Input>, bytes: u64) -> Result<Grid> {
        let decoder = PnmDecoder::new(file).map_err(from_image)?;
        let (subtype, white) = (decoder.subtype(), decoder.header().maximal_sample());
        if subtype != PnmSubtype::Graymap(SampleEncoding::Binary) || white != 255 {
            let packed = subtype == PnmSubtype::Bitmap(SampleEncoding::Binary);
            return self.read_whole(decoder, bytes.saturating_mul(if packed { 8 } else { 1 }));
        }
        let (width, height) = decoder.dimensions();
        let mut builder = self.builder((width, height), bytes)?;
        let (mut file, cells) = (decoder.into_inner().0, width as usize * height as usize);
        let palette = self.palette(|grey| Some((grey, u8::MAX)));
        let mut greys = vec![0; BLOCK.min(cells)];
        for first in (0..cells).step_by(BLOCK) {
            let greys = &mut greys[..BLOCK.min(cells - first)];
            file.read_exact(greys).map_err(from_io)?;
            palette.push(greys, &mut builder)?;
        }
        Ok(builder.finish()?)
    }

    fn read_whole(&self, decoder: impl ImageDecoder, most: u64) -> Result<Grid> {
        let mut builder = self.builder(decoder.dimensions(), most)?;
        let colour = decoder.color_type();
        let (channels, size) =
            (usize::from(colour.channel_count()), usize::from(colour.bytes_per_pixel()));
        let high_byte = (size > channels).then_some(usize::from(cfg!(target_endian = "little")));
        let mut all = Buffer::zeroed(decoder.total_bytes().try_into().unwrap_or(usize::MAX))?;
        decoder.read_image(&mut all).map_err(from_image)?;
        let (palette, mut codes) = (self.code_palette(), [0; 4096]);
        for pixels in all.chunks(codes.len() * size) {
            self.flatten(Samples { channels, high_byte }, pixels, &mut codes);
            palette.push(&codes[..pixels.len() / size], &mut builder)?;
        }
        Ok(builder.finish()?)
    }

    fn code_palette(&self) -> Palette {
        Palette::new(|code| Some(self.shading.cost(code)))
    }

    /// Gives each pixel its code. Of a 16-bit sample, the high byte is enough.
    fn flatten(&self, Samples { channels, high_byte }: Samples, pixels: &[u8], codes: &mut [u8]) {
        fn each<const SIZE: usize>(
            pixels: &[u8],
            codes: &mut [u8],
            code: impl Fn([u8; SIZE]) -> u8,
        ) {
            codes
                .iter_mut()
                .zip(pixels.as_chunks().0)
                .for_each(|(slot, &pixel)| *slot = code(pixel));
        }
        let code = |grey, alpha| self.shading.flatten(grey, alpha);
        match (channels, high_byte.map(|high| high & 1)) {
            (1, None) => each(pixels, codes, |[grey]| code(grey, 255)),
            (2, None) => each(pixels, codes, |[grey, alpha]| code(grey, alpha)),
            (3, None) => each(pixels, codes, |[r, g, b]| code(luma(r, g, b), 255)),
            (_, None) => each(pixels, codes, |[r, g, b, alpha]| code(luma(r, g, b), alpha)),
            (1, Some(h)) => each::<2>(pixels, codes, |p| code(p[h], 255)),
            (2, Some(h)) => each::<4>(pixels, codes, |p| code(p[h], p[2 + h])),
            (3, Some(h)) => each::<6>(pixels, codes, |p| code(luma(p[h], p[2 + h], p[4 + h]), 255)),
            (_, Some(h)) => {
                each::<8>(pixels, codes, |p| code(luma(p[h], p[2 + h], p[4 + h]), p[6 + h]))
            }
        }
    }
}

/// Brightness by the weights of Rec. 601, as nav2, OpenCV and Pillow have it.
#[inline(always)]
fn luma(red: u8, green: u8, blue: u8) -> u8 {
    ((19595 * u32::from(red) + 38470 * u32::from(green) + 7471 * u32::from(blue) + 32768) >> 16)
        as u8
}

/// The grey and alpha of a palette's entry, or of a grey level of up to 8 bits.
fn png_entry(info: &png::Info, index: u8) -> Option<(u8, u8)> {
    let (transparency, last) =
        (info.trns.as_deref().unwrap_or_default(), 255 >> (8 - info.bit_depth as u8));
    if index > last {
        return None;
    }
    if info.color_type == ColorType::Grayscale {
        return Some((
            index * (255 / last),
            if transparency.last() == Some(&index) { 0 } else { 255 },
        ));
    }
    let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
    // Viewers show an index past the palette as black.
    let [red, green, blue] = colours.get(usize::from(index)).copied().unwrap_or_default();
    Some((luma(red, green, blue), transparency.get(usize::from(index)).copied().unwrap_or(255)))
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

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::content(format!("the picture is damaged: {why}"))
}

fn from_io(error: std::io::Error) -> Error {
    if error.kind() == ErrorKind::UnexpectedEof { damaged("it is cut short") } else { error.into() }
}

fn from_png(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => from_io(error),
        other => damaged(other),
    }
}

fn from_image(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => from_io(error),
        ImageError::Decoding(error) => damaged(error),
        other => Error::content(format!("cannot read this picture: {other}")),
    }
}
