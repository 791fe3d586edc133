//! Grids for travellers that are larger than a point.

use crate::{Cell, Grid, Rect, Result};

/// The size of a traveller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Traveller {
    /// A disc of this radius in map units, on the cell's centre.
    Clearance(f64),
    /// A block of cells, placed by its top-left one.
    Footprint {
        /// Its columns.
        width: usize,
        /// Its rows.
        height: usize,
    },
}

/// What a grid was made from.
#[derive(Clone)]
pub(crate) struct Body {}

impl Grid {
    /// A grid whose open cells are those where a disc of `radius` fits.
    pub fn with_clearance(&self, _radius: f64) -> Result<Self> {
        todo!()
    }

    /// A grid whose open cells are the top-left corners of open blocks of `width × height` cells.
    pub fn with_footprint(&self, _width: usize, _height: usize) -> Result<Self> {
        todo!()
    }

    /// The grid that this one was made from, and for which traveller.
    pub fn original(&self) -> Option<(Self, Traveller)> {
        None
    }

    /// Edits the original, and brings the cells around `area` up to date.
    pub(crate) fn edit_original(
        &mut self,
        _area: Rect,
        _cost: &dyn Fn(Cell) -> Result<f64>,
    ) -> Result<()> {
        todo!()
    }
}
