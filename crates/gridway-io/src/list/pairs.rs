//! Batches of queries.

use std::path::PathBuf;

use gridway::{Grid, Point};

use super::columns::Layout;
use super::scenario;
use crate::error::reserve;
use crate::{Error, Input, Result};

const LAYOUT: Layout = Layout {
    points: &[
        &["from", "start", "source", "src", "origin", "s", "1"],
        &["to", "goal", "end", "target", "dst", "dest", "destination", "g", "2"],
    ],
    extras: &[],
    example: "from_x,from_y,to_x,to_y",
};

/// The queries of a batch.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairs {
    /// Whether these are cells even on a map with a frame, as in a scenario.
    pub in_cells: bool,
    /// The queries, in order. There may be none.
    pub rows: Vec<Pair>,
    pub(super) file: PathBuf,
    /// The width and height of the map that a scenario was made for.
    pub(super) map_size: Option<(f64, f64)>,
}

/// One query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The line of the file, from 1.
    pub line: usize,
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The answer, if the file is a scenario.
    pub expected: Option<Expected>,
}

/// A scenario's answer to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    /// The length of the best route; infinity where the scenario has 0 between different cells.
    pub length: f64,
    /// One unit of its last printed digit, or 1e-6 if that is more.
    pub tolerance: f64,
}

impl Pair {
    /// Whether `cost` is the expected answer; `None` if the file gives none.
    pub fn agrees(&self, cost: f64) -> Option<bool> {
        let Expected { length, tolerance } = self.expected?;
        Some(cost == length || (cost - length).abs() <= tolerance * (1.0 + 1e-9))
    }
}

impl Pairs {
    /// Refuses a scenario that was made for a map of another size.
    pub fn check_fits(&self, grid: &Grid) -> Result<()> {
        let size = (grid.width() as f64, grid.height() as f64);
        match self.map_size {
            Some((width, height)) if size != (width, height) => {
                let message = format!(
                    "this scenario is for a map of {width} columns by {height} rows, not {} by {}",
                    size.0, size.1
                );
                Err(Error::content(message).in_file(&self.file))
            }
            _ => Ok(()),
        }
    }
}

/// Reads a Moving AI scenario, or a table of `from_x,from_y,to_x,to_y`, whose header may reorder
/// them.
pub fn read_pairs(input: Input) -> Result<Pairs> {
    input.parse(|input| {
        if scenario::is_one(input)? {
            return scenario::read(input);
        }
        let mut rows = Vec::new();
        let in_cells = LAYOUT.read(input, |entry| {
            reserve(&mut rows, 1)?;
            rows.push(Pair {
                line: entry.line,
                from: entry.point(0)?,
                to: entry.point(1)?,
                expected: None,
            });
            Ok(())
        })?;
        Ok(Pairs { in_cells, rows, file: input.path().into(), map_size: None })
    })
}
