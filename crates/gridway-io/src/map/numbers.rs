//! Takes the numbers of a table to the grid, a few rows at a time.

use gridway::{Grid, GridBuilder};

use super::{LoadOptions, advise};
use crate::Result;

/// Numbers on their way into a grid.
pub(super) struct Numbers {
    /// Readers append here, and then call [`Self::end_line`] or [`Self::flush`].
    pub pending: Vec<f64>,
    /// Where each line's numbers end in `pending`, and that line.
    line_ends: Vec<(usize, usize)>,
    flushed: usize,
    width: usize,
    /// The numbers that the legend replaces, and their costs.
    replaced: Vec<(f64, f64)>,
    builder: GridBuilder,
}

impl Numbers {
    pub fn new(width: usize, height: usize, options: &LoadOptions) -> Result<Self> {
        let digits = (0..10).map(f64::from).zip('0'..='9');
        let replaced =
            digits.filter_map(|(number, digit)| Some((number, options.legend.cost(digit)?)));
        Ok(Self {
            pending: Vec::new(),
            line_ends: Vec::new(),
            flushed: 0,
            width,
            replaced: replaced.collect(),
            builder: options.builder(width, height)?,
        })
    }

    /// How many numbers have arrived.
    pub fn count(&self) -> usize {
        self.flushed + self.pending.len()
    }

    /// Replaces the pending numbers that the legend names, starting at `from`.
    pub fn apply_legend(&mut self, from: usize) {
        if !self.replaced.is_empty() {
            for index in from..self.pending.len() {
                self.pending[index] = self.cost_of(self.pending[index]);
            }
        }
    }

    /// What the legend makes of `number`.
    pub fn cost_of(&self, number: f64) -> f64 {
        self.replaced.iter().find(|entry| entry.0 == number).map_or(number, |entry| entry.1)
    }

    pub fn end_line(&mut self, line: usize) -> Result<()> {
        self.line_ends.push((self.pending.len(), line));
        if self.pending.len() + self.line_ends.len() < 2048 { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.builder.push(&self.pending).map_err(|error| {
            advise(error.into(), |cell| {
                let index = cell.y * self.width + cell.x - self.flushed;
                self.line_ends.iter().find(|(end, _)| index < *end).map(|(_, line)| *line)
            })
        })?;
        self.flushed += self.pending.len();
        self.pending.clear();
        self.line_ends.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Grid> {
        self.flush()?;
        Ok(self.builder.finish()?)
    }
}
