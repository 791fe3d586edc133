//! Which column of a list holds what.

use crate::table::{Row, is_number};
use crate::{Error, Result};

/// Names for the two axes, in order of preference, and whether they count cells.
const AXES: [([&[&str]; 2], bool); 4] = [
    ([&["x"], &["y"]], false),
    ([&["easting", "east"], &["northing", "north"]], false),
    ([&["lon", "long", "lng", "longitude"], &["lat", "latitude"]], false),
    ([&["col", "column"], &["row"]], true),
];

/// Words that add nothing to a column's name.
const NOISE: [&str; 12] = [
    "m",
    "px",
    "cell",
    "cells",
    "coord",
    "coordinate",
    "coordinates",
    "pos",
    "position",
    "point",
    "map",
    "index",
];

/// What a kind of list holds.
pub(super) struct Layout {
    /// For each point of a row, the words that may mark its columns; none for a lone point.
    pub points: &'static [&'static [&'static str]],
    /// The names of each further column, which a list may lack.
    pub extras: &'static [&'static [&'static str]],
    /// A header to suggest.
    pub example: &'static str,
}

/// Where the values are: each point's x and y, and then the extras.
pub(super) struct Columns {
    pub coordinates: Vec<usize>,
    pub extras: Vec<Option<usize>>,
    pub in_cells: bool,
    /// The cells of the header or the first row. A longer row has slipped.
    pub width: usize,
}

impl Layout {
    /// Whether `row` has enough numbers to be data.
    pub fn has_coordinates(&self, row: &Row) -> bool {
        row.cells().filter(|cell| is_number(cell)).count() >= 2 * self.points.len()
    }

    /// The columns, if `row` is a header that names every coordinate.
    pub fn named_columns(&self, row: &Row) -> Result<Option<Columns>> {
        let names: Vec<_> = row.cells().take(4096).map(name_words).collect();
        let find = |fits: &dyn Fn(&[String]) -> bool| {
            let mut found = (0..names.len()).filter(|&column| fits(&names[column]));
            (found.next(), found.next())
        };
        let is_among = |word: &String, choices: &[&str]| choices.contains(&word.as_str());
        // A name with one more word, such as clinic_x, serves if no plainer one does.
        for (strict, (axes, in_cells)) in
            [true, false].into_iter().flat_map(|strict| AXES.map(|axes| (strict, axes)))
        {
            let wanted = self.points.iter().flat_map(|marks| axes.map(|axis| (*marks, axis)));
            let coordinates = wanted.map(|(marks, axis)| {
                find(&|name| {
                    let has = |choices| name.iter().any(|word| is_among(word, choices));
                    let most = 1 + usize::from(!marks.is_empty()) + usize::from(!strict);
                    has(axis) && (marks.is_empty() || has(marks)) && name.len() <= most
                })
            });
            let coordinates: Vec<_> = coordinates.collect();
            let firsts: Vec<_> = coordinates.iter().filter_map(|found| found.0).collect();
            let distinct = (1..firsts.len()).all(|count| !firsts[..count].contains(&firsts[count]));
            if firsts.len() < coordinates.len() || !distinct {
                continue;
            }
            let extras = self
                .extras
                .iter()
                .map(|choices| find(&|name| matches!(name, [word] if is_among(word, choices))));
            let extras: Vec<_> = extras.collect();
            if let Some((one, other)) =
                coordinates.iter().chain(&extras).find_map(|found| found.0.zip(found.1))
            {
                return Err(Error::content(format!(
                    "columns {} and {} of the header name the same thing; rename one",
                    one + 1,
                    other + 1
                )));
            }
            let extras = extras.into_iter().map(|found| found.0).collect();
            return Ok(Some(Columns {
                coordinates: firsts,
                extras,
                in_cells,
                width: row.cells().count(),
            }));
        }
        Ok(None)
    }

    /// The columns of a list without a header, whose only numbers must be its coordinates.
    pub fn bare_columns(&self, row: &Row) -> Result<Columns> {
        let numbers = row.cells().enumerate().filter(|(_, cell)| is_number(cell));
        let coordinates: Vec<_> = numbers.map(|(column, _)| column).collect();
        if coordinates.len() != 2 * self.points.len() {
            return Err(Error::content(format!(
                "found {} numbers and no header to say which are the coordinates; add one, such as {}",
                coordinates.len(),
                self.example
            )));
        }
        let extras = vec![None; self.extras.len()];
        Ok(Columns { coordinates, extras, in_cells: false, width: row.cells().count() })
    }
}

/// A column's name as lower-case words: `StartX (m)` gives `start` and `x`.
fn name_words(cell: &[u8]) -> Vec<String> {
    let name = String::from_utf8_lossy(&cell[..cell.len().min(64)]);
    let mut spaced = String::new();
    let mut before = ' ';
    for letter in name.split(['(', '[']).next().unwrap_or_default().chars() {
        if (before.is_lowercase() && letter.is_uppercase())
            || before.is_numeric() != letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        before = letter;
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    // Names run together, such as "xcoord" and "fromx", are parted at the axis.
    let parted = words.flat_map(|word| match word {
        "xcoord" | "ycoord" | "xpos" | "ypos" => [&word[..1], ""],
        _ => match word.strip_suffix(['x', 'y']) {
            Some(stem @ ("from" | "to" | "start" | "goal" | "end" | "s" | "g" | "pos")) => {
                [stem, &word[stem.len()..]]
            }
            _ => [word, ""],
        },
    });
    parted.filter(|word| !word.is_empty() && !NOISE.contains(word)).map(String::from).collect()
}
