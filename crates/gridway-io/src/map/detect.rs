//! Which format a map is in.

use super::Format;
use crate::input::{extension, words};
use crate::{Error, Input, Result};

/// Signatures of files that people may try, and what to do instead.
const UNSUPPORTED: [(&[u8], &str); 7] = [
    (b"II*\0", TIFF),
    (b"II+\0", TIFF),
    (b"MM\0", TIFF),
    (b"\xff\xd8\xff", "a JPEG picture; save it as PNG"),
    (b"GIF8", "a GIF picture; save it as PNG"),
    (b"PK\x03\x04", "a ZIP archive, as .npz and .xlsx files are; save the map as .npy or .csv"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
];
const TIFF: &str = "a TIFF; convert it, as with gdal_translate -of AAIGrid";

/// Goes by a signature or header, then by the extension, then by the look of the first line.
pub(super) fn format_of(input: &mut Input) -> Result<Format> {
    let named = extension(input.path()).parse().ok();
    let head = input.text_head(1024)?;
    if let Some((_, what)) = UNSUPPORTED.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Err(Error::content(format!("cannot read this map: it is {what}")));
    }
    match head[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return Ok(Format::Npy),
        [0x89, b'P', b'N', b'G', ..] | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => {
            return Ok(Format::Image);
        }
        [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ', ..] if named.is_none() => {
            return Ok(Format::Image);
        }
        _ => {}
    }
    let head = head.to_ascii_lowercase();
    let has_key = |key: &[u8]| words(&head).any(|word| word == key);
    Ok(match (words(&head).next().unwrap_or_default(), named) {
        (b"type" | b"height" | b"width", _) if has_key(b"map") => Format::MovingAi,
        (b"ncols" | b"nrows", _) => Format::Esri,
        // Games call their own text maps .map too.
        (_, Some(Format::Text | Format::MovingAi) | None) => {
            if has_key(b"image:") {
                Format::Ros
            } else if starts_as_table(&head) {
                Format::Csv
            } else {
                Format::Text
            }
        }
        (_, Some(format)) => format,
    })
}

/// Whether the first line is numbers with commas, semicolons or tabs between them.
fn starts_as_table(head: &[u8]) -> bool {
    let mut lines = head.trim_ascii_start().split(|byte| b"\r\n".contains(byte));
    let line = lines.next().unwrap_or_default().trim_ascii_end();
    let mut fields: Vec<_> = line.split(|byte| b",;\t".contains(byte)).collect();
    // The last one may be cut short.
    fields.pop();
    let is_number = |field: &&[u8]| {
        let bare: Vec<u8> = field.iter().copied().filter(|byte| !b"\" ".contains(byte)).collect();
        fast_float2::parse::<f64, _>(bare).is_ok()
    };
    line.starts_with(b"sep=") || (!fields.is_empty() && fields.iter().all(is_number))
}
