//! Finds the columns of a list by their names, below any title.

use gridway::Point;

use crate::error::quote;
use crate::table::{Dialect, Notation, Row, is_number, is_remark};
use crate::{Error, Input, Result};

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
struct Columns {
    coordinates: Vec<usize>,
    extras: Vec<Option<usize>>,
    in_cells: bool,
    /// The cells of the header or the first row. A longer row has slipped.
    width: usize,
}

/// One row of a list.
pub(super) struct Entry<'a> {
    pub line: usize,
    row: &'a Row,
    columns: &'a Columns,
    notation: Notation,
}

impl Entry<'_> {
    pub fn point(&self, which: usize) -> Result<Point> {
        let coordinate = |axis: usize| {
            let column = self.columns.coordinates[2 * which + axis];
            let number = self.number_in(column)?.filter(|number| number.is_finite());
            number.ok_or_else(|| self.unexpected("a coordinate", column))
        };
        Ok(Point { x: coordinate(0)?, y: coordinate(1)? })
    }

    /// The text of a further column, unless it is missing or empty.
    pub fn extra_text(&self, which: usize) -> Option<&[u8]> {
        self.columns.extras[which].map(|column| self.cell(column)).filter(|text| !text.is_empty())
    }

    pub fn extra_number(&self, which: usize) -> Result<Option<f64>> {
        let column = self.extra_text(which).and(self.columns.extras[which]);
        let number =
            |column| self.number_in(column)?.ok_or_else(|| self.unexpected("a number", column));
        column.map(number).transpose()
    }

    fn cell(&self, column: usize) -> &[u8] {
        self.row.cells().nth(column).unwrap_or_default()
    }

    fn number_in(&self, column: usize) -> Result<Option<f64>> {
        self.notation.number(self.cell(column)).map_err(|error| error.in_column(column + 1))
    }

    fn unexpected(&self, what: &str, column: usize) -> Error {
        let found = match self.cell(column) {
            [] => "nothing".into(),
            text => quote(text),
        };
        Error::content(format!("expected {what}, found {found}")).in_column(column + 1)
    }
}

impl Layout {
    /// Gives each row to `take`, and says whether the header names rows and columns of cells.
    pub fn read(
        &self,
        input: &mut Input,
        mut take: impl FnMut(&Entry) -> Result<()>,
    ) -> Result<bool> {
        let dialect = Dialect::survey(input, |_, _| {})?;
        let (mut lines, mut row) = (input.lines()?, Row::new(dialect.delimiter));
        let mut columns: Option<Columns> = None;
        // A line above the data that is no plain title. Only a header below it shows it harmless.
        let mut doubt = None;
        while let Some((line, text)) = lines.next_line()? {
            if dialect.is_empty_row(text) {
                continue;
            }
            let remark = text.starts_with(b"# ") || is_remark(text);
            if remark && dialect.delimiter != b' ' && row.split(text)? && self.has_coordinates(&row)
            {
                let message = "this may be a comment or a row; delete it, or its #";
                return Err(Error::content(message).on_line(line));
            }
            if remark && columns.is_some() {
                continue;
            }
            // NumPy writes a header as a comment.
            let mut ended = row.split(if remark { &text[1..] } else { text })? || remark;
            while !ended {
                let unclosed = || Error::content("a quote is never closed").on_line(line);
                ended = row.resume(lines.next_line()?.ok_or_else(unclosed)?.1)?;
            }
            if columns.is_none() {
                columns = self.named_columns(&row).map_err(|error| error.on_line(line))?;
                if columns.is_some() || remark {
                    doubt = doubt.filter(|_| columns.is_none());
                    continue;
                }
                if !self.has_coordinates(&row) {
                    doubt = doubt.or_else(|| {
                        self.doubt_about(&row, dialect).map(|error| error.on_line(line))
                    });
                    continue;
                }
                doubt.take().map_or(Ok(()), Err)?;
            }
            let columns = match &mut columns {
                Some(columns) => columns,
                none => none.insert(self.bare_columns(&row).map_err(|error| error.on_line(line))?),
            };
            let entry = Entry { line, row: &row, columns, notation: dialect.notation };
            check_width(&entry).and_then(|()| take(&entry)).map_err(|error| error.on_line(line))?;
        }
        doubt.map_or(Ok(columns.is_some_and(|columns| columns.in_cells)), Err)
    }

    fn has_coordinates(&self, row: &Row) -> bool {
        row.cells().filter(|cell| is_number(cell)).count() >= 2 * self.points.len()
    }

    /// The columns, if `row` is a header that names every coordinate.
    fn named_columns(&self, row: &Row) -> Result<Option<Columns>> {
        let names: Vec<_> = row.cells().take(4096).map(name_words).collect();
        let find = |fits: &dyn Fn(&[String]) -> bool| {
            let mut found = (0..names.len()).filter(|&column| fits(&names[column]));
            (found.next(), found.next())
        };
        let is_among = |word: &String, choices: &[&str]| choices.contains(&word.as_str());
        // A name with other words, such as clinic_x, serves if no plainer one does.
        for (strict, (axes, in_cells)) in
            [true, false].into_iter().flat_map(|strict| AXES.map(|axes| (strict, axes)))
        {
            let wanted = self.points.iter().flat_map(|marks| axes.map(|axis| (*marks, axis)));
            let coordinates = wanted.map(|(marks, axis)| {
                find(&|name| {
                    let has = |choices| name.iter().any(|word| is_among(word, choices));
                    let plain = name.len() == 1 + usize::from(!marks.is_empty());
                    has(axis) && (marks.is_empty() || has(marks)) && (plain || !strict)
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
    fn bare_columns(&self, row: &Row) -> Result<Columns> {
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

    /// Why a row that is neither header nor data cannot just be skipped as a title.
    fn doubt_about(&self, row: &Row, dialect: Dialect) -> Option<Error> {
        let cells: Vec<_> = row.cells().filter(|cell| !cell.is_empty()).take(64).collect();
        let starts_as_number = cells.first()?.iter().take(2).any(u8::is_ascii_digit);
        (cells.len() > 1 || starts_as_number).then(|| {
            Error::content(format!(
                "expected {} numbers or a header with the names {}, found {}",
                2 * self.points.len(),
                self.example,
                quote(&cells.join(&dialect.delimiter))
            ))
        })
    }
}

fn check_width(entry: &Entry) -> Result<()> {
    let width = entry.columns.width;
    if entry.row.cells().skip(width).all(<[u8]>::is_empty) {
        return Ok(());
    }
    Err(Error::content(format!(
        "this row has more than the {width} columns of the first; quote any cell that holds a delimiter"
    )))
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
