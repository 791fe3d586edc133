//! The route that keeps furthest from danger.

use super::Query;
use crate::{Cell, Metric, Result, Route};

/// A route that keeps as far from danger as any can.
#[derive(Clone, Debug, PartialEq)]
pub struct SafestRoute {
    /// The cheapest route with this margin.
    pub route: Route,
    /// The least distance from any of its cells to a danger, in map units. It may be infinite.
    pub margin: f64,
}

impl Query<'_> {
    /// The route whose nearest approach to `dangers` is furthest, and the cheapest of those.
    pub fn safest_route(
        &self,
        _starts: &[Cell],
        _goals: &[Cell],
        _dangers: &[Cell],
        _metric: Option<Metric>,
    ) -> Result<SafestRoute> {
        todo!()
    }
}
