//! Exact shortest routes and distance fields on 2D grids with walls, costs and danger zones.
//!
//! Build a [`Grid`], then ask it for a [`Route`] or a [`Field`]. [`Grid::query`] adds hazards,
//! budgets, many endpoints and batches. Every answer is optimal, or an [`Error`] names the cause.
//!
//! ```
//! use gridway::{Cell, Grid, Hazard};
//!
//! const WALL: f64 = f64::INFINITY;
//! let grid = Grid::from_costs(4, 3, &[
//!     1.0, 1.0,  1.0,  1.0,
//!     1.0, WALL, WALL, 1.0,
//!     1.0, 5.0,  1.0,  1.0,
//! ])?;
//! let (start, goal) = (Cell { x: 0, y: 1 }, Cell { x: 3, y: 1 });
//! assert_eq!(grid.route(start, goal)?.cost(), 5.0);
//!
//! let monster = [Hazard::new([Cell { x: 2, y: 0 }], 1.0)];
//! let detour = grid.query().avoid(&monster).route(&[start], &[goal])?;
//! assert_eq!(detour.cost(), 9.0);
//!
//! let field = grid.field_from(&[start])?;
//! assert_eq!(field.cost(Cell { x: 2, y: 2 }), 7.0);
//! # Ok::<(), gridway::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bits;
mod buffer;
mod caches;
mod cell;
mod costs;
mod effort;
mod error;
mod field;
mod frame;
mod grid;
mod hazard;
mod moves;
mod numbers;
mod prepared;
mod query;
mod route;
mod search;
mod simd;
mod solver;
mod terrain;
mod trace;
mod traveller;
mod words;
mod zones;

pub use buffer::Buffer;
pub use cell::{Cell, Rect};
pub use costs::{CostValue, GridBuilder, Zero};
pub use effort::{Watcher, for_each_parallel};
pub use error::{Error, NoRoute, Reason, Result};
pub use field::Field;
pub use frame::{Frame, Point};
pub use grid::Grid;
pub use hazard::{Hazard, Metric};
pub use moves::{Corners, Direction, Moves, Neighbours, StepCost, Travel};
pub use numbers::{MAX_CELLS, MAX_COST};
pub use prepared::Prepared;
pub use query::{Query, SafestRoute};
pub use route::Route;
pub use simd::SimdLevel;
pub use traveller::Traveller;
pub use zones::Zones;

/// Runs the README's Rust example with the other documentation tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
