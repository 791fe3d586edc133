//! What a query's hazards do to the cells.

use std::ops::Range;

use crate::effort::Effort;
use crate::{Grid, Hazard, Result};

/// The cells that hazards forbid or make dearer.
#[derive(Clone, Debug, Default)]
pub struct Zones {
    /// Sorted, disjoint ranges of indices, each with what it adds to a cost.
    runs: Vec<(Range<usize>, f64)>,
}

impl Zones {
    /// Checks `hazards` and finds their zones.
    pub(crate) fn new(_grid: &Grid, _hazards: &[Hazard], _effort: Effort) -> Result<Self> {
        todo!()
    }

    /// Calls `visit` with the parts of `cells` that are in a zone, in order, and what each adds to a
    /// cost: infinity where it is forbidden. Cells are counted row by row, as `y * width + x`.
    #[inline]
    pub fn for_each_run(&self, cells: Range<usize>, mut visit: impl FnMut(Range<usize>, f64)) {
        let first = self.runs.partition_point(|(run, _)| run.end <= cells.start);
        for (run, extra) in self.runs[first..].iter().take_while(|(run, _)| run.start < cells.end) {
            visit(run.start.max(cells.start)..run.end.min(cells.end), *extra);
        }
    }

    /// What is added to the cost of the cell at `index`.
    #[inline]
    pub(crate) fn extra(&self, index: usize) -> f64 {
        let mut found = 0.0;
        self.for_each_run(index..index + 1, |_, extra| found = extra);
        found
    }

    /// Whether any cell is forbidden.
    pub(crate) fn forbid_any(&self) -> bool {
        todo!()
    }

    /// The largest finite penalty on a cell, and whether all of them are whole numbers.
    pub(crate) fn penalties(&self) -> (f64, bool) {
        todo!()
    }
}
