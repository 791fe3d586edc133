//! Bytes to grids, and results to bytes.

pub mod draw;
pub mod judge;
