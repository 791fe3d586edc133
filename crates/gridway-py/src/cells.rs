//! Cells as Python gives them: one `(row, col)`, a sequence of those, or a boolean mask.

use std::ops::Deref;

use gridway::{Cell, Grid};
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyTuple};

use crate::call_python;
use crate::errors::collect;

/// Rows and columns, of one cell or of a whole array.
pub type RowCol = (usize, usize);

pub fn row_col(cell: Cell) -> RowCol {
    (cell.y, cell.x)
}

pub fn shape_of(grid: &Grid) -> RowCol {
    (grid.height(), grid.width())
}

pub enum Cells {
    One(Cell),
    Many(Vec<Cell>),
}

impl Deref for Cells {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        match self {
            Self::One(cell) => std::slice::from_ref(cell),
            Self::Many(cells) => cells,
        }
    }
}

impl Cells {
    /// Reads the argument called `what`. A mask must have the grid's shape.
    pub fn on(grid: &Grid, value: &Bound<PyAny>, what: &str) -> PyResult<Self> {
        let (cells, mask) = Self::read(value, what)?;
        check_mask(grid, mask, what)?;
        Ok(cells)
    }

    /// Reads the argument called `what`, and gives its shape too if it is a mask.
    pub fn read(value: &Bound<PyAny>, what: &str) -> PyResult<(Self, Option<RowCol>)> {
        if let Some(cell) = plain_cell(value) {
            return Ok((Self::One(cell), None));
        }
        if let Some(cells) = plain_list(value)? {
            return Ok((Self::Many(cells), None));
        }
        if let Ok(array) = value.cast_exact::<PyArrayDyn<i64>>()
            && matches!(array.shape(), [_, 2])
            && array.is_c_contiguous()
            && array.is_aligned()
        {
            return Ok((Self::from_array(array, what)?, None));
        }
        let (array, mask) = call_python!(value.py(), "_inputs", "cells", (value, what))?
            .extract::<(Bound<PyArrayDyn<i64>>, Option<RowCol>)>()?;
        let Some((_, cols)) = mask else { return Ok((Self::from_array(&array, what)?, None)) };
        let indexes = array.try_readonly()?;
        let cell = |&index: &i64| Ok(Cell::new(index as usize % cols, index as usize / cols));
        Ok((Self::Many(collect(indexes.len(), indexes.as_slice()?.iter().map(cell))?), mask))
    }

    fn from_array(array: &Bound<PyArrayDyn<i64>>, what: &str) -> PyResult<Self> {
        let cell = |&[row, col]: &[i64; 2]| match (col.try_into(), row.try_into()) {
            (Ok(x), Ok(y)) => Ok(Cell { x, y }),
            _ => Err(PyIndexError::new_err(format!(
                "the cell at ({row}, {col}) in {what} is outside the grid; rows and columns \
                 count from 0, and never from the end"
            ))),
        };
        let values = array.try_readonly()?;
        match values.as_slice()?.as_chunks().0 {
            [pair] if array.ndim() == 1 => cell(pair).map(Self::One),
            pairs => collect(pairs.len(), pairs.iter().map(cell)).map(Self::Many),
        }
    }

    pub fn into_vec(self) -> Vec<Cell> {
        match self {
            Self::One(cell) => vec![cell],
            Self::Many(cells) => cells,
        }
    }

    /// The cell, if this is a single pair.
    pub fn one(self, what: &str) -> PyResult<Cell> {
        match self {
            Self::One(cell) => Ok(cell),
            Self::Many(_) => Err(PyValueError::new_err(format!("{what} must be one (row, col)"))),
        }
    }
}

pub fn check_mask(grid: &Grid, mask: Option<RowCol>, what: &str) -> PyResult<()> {
    match mask {
        Some(shape) if shape != shape_of(grid) => Err(PyValueError::new_err(format!(
            "the mask of {what} has shape {shape:?}, but the grid has shape {:?}",
            shape_of(grid)
        ))),
        _ => Ok(()),
    }
}

pub fn check_inside(grid: &Grid, cells: &[Cell]) -> gridway::Result<()> {
    cells.iter().find(|&&cell| !grid.contains(cell)).map_or(Ok(()), |&cell| {
        Err(gridway::Error::OutsideGrid { cell, width: grid.width(), height: grid.height() })
    })
}

/// A pair of integers: the usual way to name a cell, which must cost next to nothing.
pub fn plain_cell(value: &Bound<PyAny>) -> Option<Cell> {
    let index = |item: &Bound<PyAny>| {
        if item.is_exact_instance_of::<PyBool>() { None } else { item.extract().ok() }
    };
    if let Ok(pair) = value.cast::<PyTuple>() {
        let (row, col) = (pair.get_borrowed_item(0).ok()?, pair.get_borrowed_item(1).ok()?);
        return (pair.len() == 2).then_some(Cell { y: index(&row)?, x: index(&col)? });
    }
    let is_pair = match value.cast::<PyList>() {
        Ok(list) => list.len() == 2,
        Err(_) => value
            .cast_exact::<PyUntypedArray>()
            .is_ok_and(|array| array.shape() == [2] && matches!(array.dtype().kind(), b'i' | b'u')),
    };
    let item = |place: usize| value.get_item(place).ok().and_then(|item| index(&item));
    if is_pair { Some(Cell { y: item(0)?, x: item(1)? }) } else { None }
}

fn plain_list(value: &Bound<PyAny>) -> PyResult<Option<Vec<Cell>>> {
    let Ok(list) = value.cast::<PyList>() else { return Ok(None) };
    let cells = collect(list.len(), list.iter().map_while(|item| plain_cell(&item).map(Ok)))?;
    Ok((cells.len() == list.len()).then_some(cells))
}
