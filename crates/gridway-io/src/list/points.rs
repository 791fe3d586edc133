//! Lists of sources, goals or dangers.

use gridway::{Metric, Point};

use super::columns::Layout;
use crate::error::reserve;
use crate::{Input, Result};

const LAYOUT: Layout = Layout {
    points: &[&[]],
    extras: &[&["radius"], &["metric"], &["penalty"], &["offset"]],
    example: "x,y",
};

/// The rows of a list of points.
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    /// Whether the header says `row` and `col`, so that these are cells even on a map with a frame.
    pub in_cells: bool,
    /// The rows, in order. There may be none.
    pub rows: Vec<PointRow>,
}

/// A point, with the values that its row gives in the columns of these names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointRow {
    /// The line of the file, from 1.
    pub line: usize,
    /// Its finite coordinates.
    pub point: Point,
    /// A hazard's radius.
    pub radius: Option<f64>,
    /// A hazard's metric.
    pub metric: Option<Metric>,
    /// A hazard's penalty.
    pub penalty: Option<f64>,
    /// A source's offset.
    pub offset: Option<f64>,
}

/// Reads a table of x and y. A header's names decide the columns; titles and other columns are
/// skipped.
///
/// ```
/// use gridway_io::{Input, read_points};
///
/// let text = "Clinics\nname;y;x\nNorth;7,5;2\n";
/// let point = read_points(Input::from_bytes("clinics.csv", text))?.rows[0].point;
/// assert_eq!((point.x, point.y), (2.0, 7.5));
/// # Ok::<(), gridway_io::Error>(())
/// ```
pub fn read_points(input: Input) -> Result<Points> {
    let mut rows = Vec::new();
    let in_cells = input.parse(|input| {
        LAYOUT.read(input, |entry| {
            let metric = entry
                .extra_text(1)
                .map(|word| String::from_utf8_lossy(word).to_lowercase().parse());
            reserve(&mut rows, 1)?;
            rows.push(PointRow {
                line: entry.line,
                point: entry.point(0)?,
                radius: entry.extra_number(0)?,
                metric: metric.transpose()?,
                penalty: entry.extra_number(2)?,
                offset: entry.extra_number(3)?,
            });
            Ok(())
        })
    })?;
    Ok(Points { in_cells, rows })
}
