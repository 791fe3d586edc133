//! A field's costs or owners as CSV, NPY or an Esri grid.

use std::io::Write;
use std::path::Path;

use gridway::{Field, Grid, Watcher};

use crate::georeference::Anchor;
use crate::input::extension;
use crate::{Error, Georeference, Output, Result};

/// Cells written at a time.
const CHUNK: usize = 1 << 15;

/// A format that holds a number for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterFormat {
    /// Rows with commas; `inf` or the owner -1 where unreached.
    Csv,
    /// The same with tabs.
    Tsv,
    /// A NumPy array of shape (rows, columns): float64 costs, or int32 owners.
    Npy,
    /// An Esri ASCII grid; NODATA where unreached.
    Asc,
}

impl RasterFormat {
    /// The format that the extension of `path` names.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path.as_ref()).as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "npy" => Some(Self::Npy),
            "asc" => Some(Self::Asc),
            _ => None,
        }
    }
}

/// A field's costs or owners, ready to write. Every number reads back exactly.
///
/// ```
/// use gridway::{Cell, Grid};
/// use gridway_io::{Raster, RasterFormat};
///
/// let grid = Grid::from_costs(2, 2, &[1.0, 1.5, 2.0, f64::INFINITY])?;
/// let mut csv = Vec::new();
/// Raster::costs(&grid.field_from(&[Cell::new(0, 0)])?)?.write(RasterFormat::Csv, &mut csv)?;
/// assert_eq!(csv, b"0,1.5\n2,inf\n");
/// # Ok::<(), gridway_io::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Raster<'a> {
    grid: &'a Grid,
    values: Values<'a>,
    georeference: Option<&'a Georeference>,
    watcher: Option<&'a Watcher<'a>>,
}

#[derive(Clone, Copy)]
enum Values<'a> {
    Costs(&'a [f64]),
    Owners(&'a [i32]),
}

impl<'a> Raster<'a> {
    /// Every cell's cost.
    pub fn costs(field: &'a Field) -> gridway::Result<Self> {
        Ok(Self::new(field, Values::Costs(field.costs()?)))
    }

    /// The number of the source that serves each cell.
    pub fn owners(field: &'a Field) -> gridway::Result<Self> {
        Ok(Self::new(field, Values::Owners(field.owners()?)))
    }

    fn new(field: &'a Field, values: Values<'a>) -> Self {
        Self { grid: field.grid(), values, georeference: None, watcher: None }
    }

    /// Places an Esri grid as the input was placed. Without this, the grid's frame does.
    pub fn georeference(self, georeference: Option<&'a Georeference>) -> Self {
        Self { georeference, ..self }
    }

    /// Reports the share written to `watcher`, which may stop the writing.
    pub fn watched(self, watcher: &'a Watcher<'a>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Writes to `output`, with the input's `.prj` beside an Esri grid. The caller commits it.
    pub fn write_to(&self, format: RasterFormat, output: &mut Output) -> Result<()> {
        self.write(format, &mut *output).map_err(|error| error.in_file(output.path()))?;
        match self.georeference.and_then(|place| place.projection.as_deref()) {
            Some(projection) if format == RasterFormat::Asc => {
                output.add_companion("prj", projection)
            }
            _ => Ok(()),
        }
    }

    /// Writes to `out` in large pieces, and flushes it.
    pub fn write(&self, format: RasterFormat, mut out: impl Write) -> Result<()> {
        let out: &mut dyn Write = &mut out;
        match format {
            RasterFormat::Csv => self.write_rows(b',', None, out),
            RasterFormat::Tsv => self.write_rows(b'\t', None, out),
            RasterFormat::Npy => self.write_npy(out),
            RasterFormat::Asc => self.write_esri(out),
        }?;
        Ok(out.flush()?)
    }

    fn write_npy(&self, out: &mut dyn Write) -> Result<()> {
        let (dtype, bytes): (_, &[u8]) = match self.values {
            Values::Costs(costs) => ("f8", bytemuck::cast_slice(costs)),
            Values::Owners(owners) => ("i4", bytemuck::cast_slice(owners)),
        };
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let shape = (self.grid.height(), self.grid.width());
        let header =
            format!("{{'descr': '{order}{dtype}', 'fortran_order': False, 'shape': {shape:?}, }}");
        // Version 1.0, and a header of 118 bytes, which aligns the data at 128.
        out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
        out.write_all(format!("{header:117}\n").as_bytes())?;
        self.in_pieces(bytes, 128 * CHUNK, |piece| Ok(out.write_all(piece)?))
    }

    fn write_esri(&self, out: &mut dyn Write) -> Result<()> {
        let framed = Georeference::of(self.grid.frame().unwrap_or_default());
        let place = self.georeference.or(framed.as_ref()).ok_or_else(|| {
            Error::content("an Esri grid cannot hold a map that is turned; write .npy or .csv")
        })?;
        let mut nodata = -9999.0;
        if let Values::Costs(costs) = self.values
            && costs.contains(&nodata)
        {
            // Negative offsets have made the usual mark a real cost.
            nodata = 2.0 * costs.iter().copied().fold(nodata, f64::min).floor();
        }
        let mut header = format!("ncols {}\nnrows {}\n", self.grid.width(), self.grid.height());
        for (axis, anchor) in [('x', place.x), ('y', place.y)] {
            header += &match anchor {
                Anchor::Corner(value) => format!("{axis}llcorner {value}\n"),
                Anchor::Centre(value) => format!("{axis}llcenter {value}\n"),
            };
        }
        header += &format!("cellsize {}\nNODATA_value {nodata}\n", place.cell_size);
        out.write_all(header.as_bytes())?;
        self.write_rows(b' ', Some(nodata), out)
    }

    fn write_rows(&self, separator: u8, nodata: Option<f64>, out: &mut dyn Write) -> Result<()> {
        match self.values {
            Values::Costs(costs) => self.write_numbers(costs, separator, out, |cost| {
                nodata.filter(|_| cost.is_infinite()).unwrap_or(cost)
            }),
            Values::Owners(owners) => self.write_numbers(owners, separator, out, |owner| {
                nodata.filter(|_| owner < 0).unwrap_or(owner.into())
            }),
        }
    }

    fn write_numbers<T: Copy>(
        &self,
        values: &[T],
        separator: u8,
        out: &mut dyn Write,
        number: impl Fn(T) -> f64,
    ) -> Result<()> {
        let (mut text, mut x, width) = (Vec::new(), 0, self.grid.width());
        self.in_pieces(values, CHUNK, |piece| {
            text.clear();
            for &value in piece {
                write_number(&mut text, number(value));
                x = if x + 1 == width { 0 } else { x + 1 };
                text.push(if x == 0 { b'\n' } else { separator });
            }
            Ok(out.write_all(&text)?)
        })
    }

    fn in_pieces<T>(
        &self,
        all: &[T],
        size: usize,
        mut write: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        for (index, piece) in all.chunks(size).enumerate() {
            let done = (index * size) as f64 / all.len() as f64;
            if index > 0 && self.watcher.is_some_and(|watcher| watcher(done).is_break()) {
                return Err(gridway::Error::Interrupted.into());
            }
            write(piece)?;
        }
        Ok(())
    }
}

/// Appends the shortest text that reads back as `number`: `13`, `1.5` or `inf`.
#[inline]
pub fn write_number(text: &mut Vec<u8>, number: f64) {
    let whole = number as i64;
    if whole as f64 == number && number.abs() < 1e16 {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        text.extend_from_slice(zmij::Buffer::new().format(number).as_bytes());
    }
}
