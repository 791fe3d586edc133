//! Tables of costs.

use gridway::Grid;

use super::numbers::Numbers;
use super::{LoadOptions, check_size};
use crate::error::{Setting, quote, reserve};
use crate::table::{Dialect, Row, is_remark};
use crate::{Error, Input, Result};

pub(super) fn read(input: &mut Input, options: &LoadOptions) -> Result<Grid> {
    // Where NaN marks walls, so do empty cells, and a row or last column of them is part of the
    // map.
    let keeps_empty = options.nodata.is_some_and(f64::is_nan);
    let is_row = |dialect: Dialect, line: &[u8]| {
        !dialect.is_empty_row(line) || (keeps_empty && line.iter().any(|&byte| byte != b' '))
    };
    let mut height = 0;
    let dialect =
        Dialect::survey(input, |dialect, line| height += usize::from(is_row(dialect, line)))?;
    let (bytes, mut row) = (input.len(), Row::new(dialect.delimiter));
    let mut lines = input.lines()?;
    let mut table: Option<Table> = None;
    while let Some((number, line)) = lines.next_line()? {
        if !is_row(dialect, line) || is_remark(line) {
            continue;
        }
        let table = match &mut table {
            Some(table) => table,
            none => {
                row.split(line)?;
                let width = if keeps_empty { row.cells().count() } else { filled_width(&row) };
                // Rows too short for the file's size are named when they are reached.
                let height = height.min((bytes as usize + 1) / width.max(1) + 1);
                check_size(width, height, u64::MAX)?;
                let numbers = Numbers::new(width, height, options)?;
                none.insert(Table { dialect, options, width, first_line: number, numbers })
            }
        };
        table.read_row(line, &mut row).map_err(|error| error.on_line(number))?;
        table.numbers.end_line(number)?;
    }
    table.ok_or_else(|| Error::content("the table is empty"))?.numbers.finish()
}

/// The number of cells up to the last that holds something.
fn filled_width(row: &Row) -> usize {
    row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(x, _)| x + 1)
}

struct Table<'a> {
    dialect: Dialect,
    options: &'a LoadOptions,
    width: usize,
    first_line: usize,
    numbers: Numbers,
}

impl Table<'_> {
    fn read_row(&mut self, line: &[u8], row: &mut Row) -> Result<()> {
        let (start, width) = (self.numbers.pending.len(), self.width);
        if self.dialect.read_plain(line, &mut self.numbers.pending)?
            && self.numbers.pending.len() - start == width
        {
            self.numbers.apply_legend(start);
            return self.refuse_column_numbers();
        }
        self.numbers.pending.truncate(start);
        let is_first = self.numbers.count() == 0;
        if !row.split(line)? {
            return Err(Error::content("a quote is not closed on this line"));
        }
        if row.cells().count() < width || filled_width(row) > width {
            return Err(Error::content(format!(
                "this row has {} cells, but line {} has {width}",
                filled_width(row),
                self.first_line
            )));
        }
        reserve(&mut self.numbers.pending, width)?;
        for (x, cell) in row.cells().take(width).enumerate() {
            let cost = self.cost(cell, is_first).map_err(|error| error.in_column(x + 1))?;
            self.numbers.pending.push(cost);
        }
        Ok(())
    }

    /// pandas numbers the columns from 0. That zero would be refused anyway, with misleading
    /// advice.
    fn refuse_column_numbers(&self) -> Result<()> {
        let is_undecided = self.options.zero.is_none() && self.options.nodata != Some(0.0);
        let counts_up =
            || self.numbers.pending.iter().zip(0..).all(|(&cost, x)| cost == f64::from(x));
        if is_undecided && self.width > 2 && self.numbers.count() == self.width && counts_up() {
            return Err(Error::content(
                "this row counts up from zero, so delete it if it is a header",
            )
            .remedy(Setting::Word("zero", "wall"), "if these are costs and 0 is a wall")
            .remedy(Setting::Word("zero", "free"), "if 0 costs nothing"));
        }
        Ok(())
    }

    fn cost(&self, cell: &[u8], in_first_row: bool) -> Result<f64> {
        if let Some(number) = self.dialect.notation.number(cell)? {
            return Ok(self.numbers.cost_of(number));
        }
        let text = String::from_utf8_lossy(cell);
        let symbol = text.parse::<char>().ok();
        if let Some(cost) = symbol.and_then(|symbol| self.options.legend.cost(symbol)) {
            return Ok(cost);
        }
        let labels = "a table of costs has no title, header or row labels";
        match text.to_lowercase().as_str() {
            "#" | "wall" | "∞" => Ok(f64::INFINITY),
            "" | "na" | "n/a" | "#n/a" | "null" if self.options.nodata.is_some_and(f64::is_nan) => {
                Ok(f64::NAN)
            }
            "" if in_first_row && self.numbers.count() == 0 => {
                Err(Error::content(format!("the first cell is empty, but {labels}"))
                    .remedy(Setting::Nodata(f64::NAN), "if empty cells are walls"))
            }
            "" | "na" | "n/a" | "#n/a" | "null" => Err(Error::content("this cell has no value")
                .remedy(Setting::Nodata(f64::NAN), "to make such cells walls")),
            _ if in_first_row => {
                Err(Error::content(format!("expected a cost, found {}; {labels}", quote(cell))))
            }
            _ => Err(Error::content(format!("expected a cost, found {}", quote(cell)))),
        }
    }
}
