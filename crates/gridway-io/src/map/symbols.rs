//! Maps that show one symbol for each cell.

use gridway::{Cell, Grid, MAX_CELLS};

use super::palette::Palette;
use super::{LoadOptions, advise};
use crate::error::{Setting, reserve};
use crate::simd::vectorised;
use crate::{Error, Result};

/// Symbols at one byte each, row by row.
#[derive(Clone, Debug, Default)]
pub(super) struct Symbols {
    /// An ASCII symbol is its own code. The others count up from 128 in order of appearance.
    pub codes: Vec<u8>,
    others: Vec<char>,
}

impl Symbols {
    /// The codes that fill up short rows. No line of text holds them.
    pub const WALL_FILLER: u8 = b'\n';
    pub const OPEN_FILLER: u8 = b'\r';

    /// Appends the symbols of `line`, and counts them.
    pub fn append(&mut self, line: &[u8]) -> Result<usize> {
        let before = self.codes.len();
        reserve(&mut self.codes, line.len())?;
        if line.is_ascii() {
            self.codes.extend_from_slice(line);
        } else {
            let text = std::str::from_utf8(line).map_err(|_| {
                Error::content("this is not UTF-8 text; save the map as UTF-8 or UTF-16")
            })?;
            // A variation selector only chooses the look of the emoji before it.
            for symbol in text.chars().filter(|symbol| !matches!(symbol, '\u{fe0e}' | '\u{fe0f}')) {
                let code = self.admit(if symbol == '\u{a0}' { ' ' } else { symbol })?;
                self.codes.push(code);
            }
        }
        if self.codes.len() > 2 * MAX_CELLS {
            return Err(Error::content(format!("a map may have at most {MAX_CELLS} cells")));
        }
        Ok(self.codes.len() - before)
    }

    fn admit(&mut self, symbol: char) -> Result<u8> {
        self.code(symbol).map(Ok).unwrap_or_else(|| {
            let code = u8::try_from(128 + self.others.len());
            self.others.push(symbol);
            code.map_err(|_| Error::content("a map may use at most 128 symbols beyond ASCII"))
        })
    }

    pub fn code(&self, symbol: char) -> Option<u8> {
        if symbol.is_ascii() {
            return Some(symbol as u8);
        }
        self.others.iter().position(|&other| other == symbol).map(|place| 128 + place as u8)
    }

    pub fn symbol(&self, code: u8) -> Option<char> {
        match code {
            Self::WALL_FILLER => Some('#'),
            Self::OPEN_FILLER => Some(' '),
            ..128 => Some(code.into()),
            128.. => self.others.get(usize::from(code - 128)).copied(),
        }
    }

    /// The grid, with costs from the legend, else from `built_in`, else 1 for a named point.
    ///
    /// `line_of` gives the line of the file that holds a row.
    pub fn to_grid(
        &self,
        (width, height): (usize, usize),
        options: &LoadOptions,
        built_in: impl Fn(char) -> Option<f64>,
        line_of: impl Fn(usize) -> usize,
    ) -> Result<Grid> {
        let mut builder = options.builder(width, height)?;
        let cost = |code| match code {
            Self::WALL_FILLER => Some(f64::INFINITY),
            Self::OPEN_FILLER => Some(1.0),
            _ => self.symbol(code).and_then(|symbol| {
                let named = options.points.contains(&symbol).then_some(1.0);
                options.legend.cost(symbol).or_else(|| built_in(symbol)).or(named)
            }),
        };
        let used = vectorised!(self.used());
        let is_unknown = |code: &u8| used[usize::from(*code)] && cost(*code).is_none();
        let unknown: Vec<u8> = (0..=u8::MAX).filter(is_unknown).collect();
        let first = unknown.iter().filter_map(|&code| memchr::memchr(code, &self.codes)).min();
        if let Some(index) = first {
            let error = self.unknown_symbols(self.codes[index], &unknown);
            return Err(error.on_line(line_of(index / width)).in_column(index % width + 1));
        }
        Palette::new(|code| cost(code).filter(|_| used[usize::from(code)]))
            .push(&self.codes, &mut builder)
            .map_err(|error| advise(error, |Cell { y, .. }| Some(line_of(y))))?;
        Ok(builder.finish()?)
    }

    /// Which codes occur.
    #[inline(always)]
    fn used(&self) -> [bool; 256] {
        let mut used = [false; 256];
        let mut few = [self.codes.first().copied().unwrap_or_default(); 4];
        let mut distinct = 0;
        for codes in self.codes.chunks(1024) {
            // Most stretches hold only the first few symbols, which vectors can confirm.
            let [a, b, c, d] = few;
            let mut others = 0u8;
            for &code in codes {
                others |= u8::from((code != a) & (code != b) & (code != c) & (code != d));
            }
            if distinct > 0 && others == 0 {
                continue;
            }
            for &code in codes {
                if !used[usize::from(code)] {
                    used[usize::from(code)] = true;
                    few[distinct.min(3)] = code;
                    distinct += 1;
                }
            }
        }
        used
    }

    fn unknown_symbols(&self, first: u8, all: &[u8]) -> Error {
        let first = self.symbol(first).unwrap_or_default();
        if first.is_control() {
            return Error::content(format!(
                "found the control character {first:?}, so this is not a text map in UTF-8, or in \
                 UTF-16 with a byte order mark"
            ));
        }
        let shown = all.iter().filter_map(|&code| self.symbol(code)).filter(|c| !c.is_control());
        let example: Vec<_> = shown.take(8).map(|symbol| format!("{symbol}=1")).collect();
        Error::content(format!("the symbol {first:?} has no cost")).remedy(
            Setting::Legend(example.join(",")),
            "with a cost or wall for each symbol that is not named as a point",
        )
    }
}
