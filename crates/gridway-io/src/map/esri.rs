//! Esri ASCII grids.

use std::io::ErrorKind;
use std::path::Path;

use gridway::Grid;

use super::numbers::Numbers;
use super::{LoadOptions, check_size, whole_number};
use crate::error::{Setting, quote};
use crate::georeference::Anchor;
use crate::input::words;
use crate::table::{Dialect, Notation, is_number};
use crate::{Cause, Error, Georeference, Input, Result};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(super) fn read(input: &mut Input, options: &LoadOptions) -> Result<(Grid, Georeference)> {
    let header = Header::read(input)?;
    let (width, height) = (header.get("ncols")? as usize, header.get("nrows")? as usize);
    check_size(width, height, input.len() / 2)?;
    let place = Georeference {
        x: header.anchor("xllcorner", "xllcenter")?,
        y: header.anchor("yllcorner", "yllcenter")?,
        cell_size: header.cell_size()?,
        projection: read_projection(input)?,
    };
    if !options.planar && is_in_degrees(&place, width, height) {
        return Err(Error::content(
            "this raster seems to be in degrees, which would distort distances, so project it first",
        )
        .remedy(Setting::Flag("planar"), "to take it as flat anyway"));
    }
    let grid = read_cells(input, &header, (width, height), options)?;
    Ok((grid.with_frame(place.frame())?, place))
}

#[derive(Default)]
struct Header {
    values: Vec<(&'static str, f64)>,
    last_line: usize,
}

impl Header {
    fn read(input: &mut Input) -> Result<Self> {
        let (mut header, mut lines) = (Self::default(), input.lines()?);
        while let Some((number, line)) = lines.next_line()? {
            match words(line).next() {
                Some(word) if is_number(word) => break,
                Some(_) => header.add(line).map_err(|error| error.on_line(number))?,
                None => {}
            }
            header.last_line = number;
        }
        Ok(header)
    }

    fn add(&mut self, line: &[u8]) -> Result<()> {
        let [name, value] = words(line).take(3).collect::<Vec<_>>()[..] else {
            return Err(Error::content(format!(
                "expected a name and a value, found {}",
                quote(line)
            )));
        };
        let spelling = String::from_utf8_lossy(name).to_lowercase().replace("centre", "center");
        let Some(&key) = KEYS.iter().find(|&&key| key == spelling) else {
            return Err(Error::content(format!(
                "expected one of {}; found {}",
                KEYS.join(", "),
                quote(name)
            )));
        };
        if self.find(key).is_some() {
            return Err(Error::content(format!("the header gives {key} twice")));
        }
        let value =
            if KEYS[..2].contains(&key) { whole_number(value)? as f64 } else { number(value)? };
        self.values.push((key, value));
        Ok(())
    }

    fn find(&self, key: &str) -> Option<f64> {
        self.values.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    fn get(&self, key: &str) -> Result<f64> {
        self.find(key).ok_or_else(|| Error::content(format!("the header lacks {key}")))
    }

    fn anchor(&self, corner: &str, centre: &str) -> Result<Anchor> {
        match (self.find(corner), self.find(centre)) {
            (Some(value), None) => Ok(Anchor::Corner(value)),
            (None, Some(value)) => Ok(Anchor::Centre(value)),
            _ => Err(Error::content(format!("the header must give one of {corner} and {centre}"))),
        }
    }

    fn cell_size(&self) -> Result<f64> {
        match self.find("dx").zip(self.find("dy")) {
            Some((dx, dy)) if (dx - dy).abs() <= 1e-9 * dx => Ok(dx),
            Some((dx, dy)) => Err(Error::content(format!(
                "the cells are {dx} by {dy}, but must be square; resample the raster"
            ))),
            None => self.get("cellsize"),
        }
    }
}

/// The format has no thousands separators, but some locales give it decimal commas.
fn number(word: &[u8]) -> Result<f64> {
    let decimal = if word.contains(&b',') { b',' } else { b'.' };
    let number = Notation { decimal, proved: true }.number(word).ok().flatten();
    number.ok_or_else(|| Error::content(format!("expected a number, found {}", quote(word))))
}

fn read_cells(
    input: &mut Input,
    header: &Header,
    (width, height): (usize, usize),
    options: &LoadOptions,
) -> Result<Grid> {
    const PLAIN: Dialect =
        Dialect { delimiter: b' ', notation: Notation { decimal: b'.', proved: true } };
    let nodata = header.find("nodata_value").unwrap_or(-9999.0);
    // The ends of the float32 range are often printed with fewer digits in the cells.
    let slack = if nodata.is_finite() && nodata.abs() > 1e38 { nodata.abs() * 1e-5 } else { 0.0 };
    let is_nodata = |value: f64| {
        (value == nodata) | ((value - nodata).abs() <= slack) | (value.is_nan() & nodata.is_nan())
    };
    let promise = format!("the header promises {width} columns by {height} rows");
    let mut numbers = Numbers::new(width, height, options)?;
    // Rows may be wrapped, so lines only count if the first is one whole row.
    let (mut first_count, mut all_alike) = (None, true);
    let mut lines = input.lines()?;
    while let Some((line, text)) = lines.next_line()? {
        if line <= header.last_line || text.trim_ascii_start().is_empty() {
            continue;
        }
        let start = numbers.pending.len();
        if !PLAIN.read_plain(text, &mut numbers.pending)? {
            numbers.pending.truncate(start);
            for (x, word) in words(text).enumerate() {
                numbers
                    .pending
                    .push(number(word).map_err(|error| error.on_line(line).in_column(x + 1))?);
            }
        }
        let count = numbers.pending.len() - start;
        all_alike &= *first_count.get_or_insert(count) == count;
        if first_count == Some(width) && !all_alike {
            return Err(
                Error::content(format!("{promise}, but this row has {count} values")).on_line(line)
            );
        }
        if numbers.count() > width * height {
            return Err(
                Error::content(format!("{promise}, but there are more values")).on_line(line)
            );
        }
        for value in &mut numbers.pending[start..] {
            *value = if is_nodata(*value) { f64::INFINITY } else { *value };
        }
        numbers.apply_legend(start);
        numbers.end_line(line)?;
    }
    if numbers.count() < width * height {
        return Err(Error::content(format!(
            "{promise}, but the file ends after {} values",
            numbers.count()
        )));
    }
    if all_alike && first_count == Some(height) && height != width && height.min(width) > 1 {
        return Err(Error::content(format!(
            "{promise}, but the values stand in {height} columns and {width} rows"
        )));
    }
    numbers.finish()
}

/// The contents of the `.prj` file beside the grid, if there is one.
fn read_projection(input: &Input) -> Result<Option<Vec<u8>>> {
    for extension in ["prj", "PRJ"].into_iter().filter(|_| input.is_file()) {
        let path = input.path().with_extension(extension);
        match input.open_beside(Path::new(path.file_name().unwrap_or_default())) {
            Ok(file) => return file.parse(|file| file.head(1 << 20)).map(Some),
            Err(error) if matches!(error.cause(), Cause::Io(io) if io.kind() == ErrorKind::NotFound) =>
                {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

fn is_in_degrees(place: &Georeference, width: usize, height: usize) -> bool {
    let text =
        String::from_utf8_lossy(place.projection.as_deref().unwrap_or_default()).to_uppercase();
    // A projected system names its geographic base too.
    let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let declared = has_any(&["GEOGCS", "GEOGCRS", "GEODCRS", "GEOGRAPHIC", "PROJ=LONGLAT"])
        && !has_any(&["PROJCS", "PROJCRS"]);
    let (origin, size) = (place.frame().origin, place.cell_size);
    // A world raster's rounded cell size takes it a little past the poles.
    let within = |start: f64, cells: usize, limit: f64| {
        start >= -limit - size && start + cells as f64 * size <= limit + size
    };
    declared
        || (size > 0.0
            && size <= 0.1
            && within(origin.x, width, 180.0)
            && within(origin.y, height, 90.0))
}
