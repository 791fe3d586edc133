//! The map that queries run on.

use std::fmt;
use std::sync::Arc;

use crate::caches::Caches;
use crate::cell::Shape;
use crate::costs::{Costs, checked_cost};
use crate::simd::vectorised;
use crate::traveller::Body;
use crate::{
    Cell, CostValue, Error, Field, Frame, GridBuilder, Moves, Point, Query, Rect, Result, Route,
    Zero,
};

/// Cells that are walls or have a cost, the rules for moving over them, and perhaps a frame.
///
/// A clone is cheap, and later edits of either do not show in the other. One grid serves any
/// number of threads at once.
#[derive(Clone)]
pub struct Grid {
    pub(crate) costs: Costs,
    pub(crate) caches: Caches,
    /// Set on a grid that was made for a traveller larger than a point.
    pub(crate) body: Option<Arc<Body>>,
    moves: Moves,
    frame: Option<Frame>,
    zero: Option<Zero>,
}

impl Grid {
    pub(crate) fn of(costs: Costs, zero: Option<Zero>) -> Self {
        Self { costs, caches: Caches::default(), body: None, moves: Moves::FOUR, frame: None, zero }
    }

    /// A grid from `width × height` costs, row by row from the top. Infinity is a wall.
    ///
    /// NaN, negative and zero costs are refused; [`GridBuilder`] can give them a meaning.
    pub fn from_costs<T: CostValue>(width: usize, height: usize, costs: &[T]) -> Result<Self> {
        let mut builder = GridBuilder::new(width, height)?;
        builder.push(costs)?;
        builder.finish()
    }

    /// A grid with walls where `walls` is true, row by row from the top, and a cost of 1 elsewhere.
    pub fn from_walls(width: usize, height: usize, walls: &[bool]) -> Result<Self> {
        let mut builder = GridBuilder::new(width, height)?;
        builder.push_walls(walls)?;
        builder.finish()
    }

    /// The same cells under other rules of movement.
    pub fn with_moves(self, moves: Moves) -> Result<Self> {
        Ok(Self { moves: moves.checked()?, caches: Caches::default(), ..self })
    }

    /// The same cells, placed in the world.
    pub fn with_frame(self, frame: Frame) -> Result<Self> {
        Ok(Self { frame: Some(frame.checked()?), ..self })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.shape().width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.shape().height
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        self.costs.shape
    }

    /// The rules of movement.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Its place in the world, if it has one.
    pub fn frame(&self) -> Option<Frame> {
        self.frame
    }

    /// The side of a cell: the frame's, or 1.
    pub fn cell_size(&self) -> f64 {
        self.frame.unwrap_or_default().cell_size
    }

    /// What a cost of zero was declared to mean.
    pub fn zero(&self) -> Option<Zero> {
        self.zero
    }

    /// The number of walls.
    pub fn wall_count(&self) -> usize {
        self.costs.summary.walls
    }

    /// Whether `cell` is inside the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        self.shape().contains(cell)
    }

    /// The cost of `cell`: infinity for a wall, and outside the grid.
    #[inline]
    pub fn cost(&self, cell: Cell) -> f64 {
        if self.contains(cell) { self.costs.get(self.shape().index(cell)) } else { f64::INFINITY }
    }

    /// Whether `cell` is a wall or outside the grid.
    #[inline]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.cost(cell).is_infinite()
    }

    /// Fills `out` with costs from `first` on, running into the following rows if it is long
    /// enough.
    pub fn read_costs(&self, first: Cell, out: &mut [f64]) -> Result<()> {
        self.shape().check(first)?;
        let start = self.shape().index(first);
        let left = self.shape().cells() - start;
        if out.len() > left {
            return Err(Error::WrongCount {
                what: "cells at most",
                expected: left,
                found: out.len(),
            });
        }
        vectorised!(self.costs.read(start, out));
        Ok(())
    }

    /// Changes one cell. Infinity makes it a wall. Results already returned do not change.
    pub fn set(&mut self, cell: Cell, cost: f64) -> Result<()> {
        self.edit(cell.into(), |_| cost)
    }

    /// Gives each cell of `area` the cost that `cost` returns for it, which may be asked twice.
    ///
    /// The time follows the area, not the grid. If a cost is refused, nothing changes.
    pub fn edit(&mut self, area: Rect, cost: impl Fn(Cell) -> f64) -> Result<()> {
        if area.is_empty() {
            return Ok(());
        }
        self.shape().check(Cell::new(area.x.end - 1, area.y.end - 1))?;
        let zero = self.zero;
        let checked = |cell| checked_cost(cost(cell), cell, zero);
        area.cells().try_for_each(|cell| checked(cell).map(drop))?;
        if self.body.is_some() {
            self.edit_original(area, &checked)
        } else {
            self.store(area, &checked)
        }
    }

    /// Writes checked costs into this grid's own cells, and keeps its caches right.
    pub(crate) fn store(&mut self, area: Rect, cost: &dyn Fn(Cell) -> Result<f64>) -> Result<()> {
        let (shape, costs) = (self.shape(), &mut self.costs);
        let stored = area.y.clone().try_for_each(|y| {
            let start = shape.index(Cell::new(area.x.start, y));
            costs.set_run(start..start + area.x.len(), |n| cost(Cell::new(area.x.start + n, y)))
        });
        self.caches.edited(&area);
        stored
    }

    /// The centre of `cell` in world coordinates. A grid without a frame has the default one.
    pub fn to_world(&self, cell: Cell) -> Point {
        self.frame.unwrap_or_default().centre(self.shape(), cell)
    }

    /// The cell that holds `point`, if the grid does. A cell owns its left and lower edges.
    pub fn to_cell(&self, point: Point) -> Option<Cell> {
        self.frame.unwrap_or_default().cell(self.shape(), point)
    }

    /// Starts a question that can have hazards, a budget and many endpoints.
    pub fn query(&self) -> Query<'_> {
        Query::new(self, None)
    }

    /// The cheapest route from `start` to `goal`. See [`Query::route`].
    pub fn route(&self, start: Cell, goal: Cell) -> Result<Route> {
        self.query().route(&[start], &[goal])
    }

    /// Every cell's cost from the nearest source. See [`Query::field`].
    pub fn field_from(&self, sources: &[Cell]) -> Result<Field> {
        self.query().field_from(sources)
    }

    /// Every cell's cost to the nearest target. See [`Query::field`].
    pub fn field_to(&self, targets: &[Cell]) -> Result<Field> {
        self.query().field_to(targets)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("width", &self.width())
            .field("height", &self.height())
            .field("moves", &self.moves)
            .field("frame", &self.frame)
            .finish_non_exhaustive()
    }
}
