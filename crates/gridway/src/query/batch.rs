//! Many routes on all cores.

use super::Query;
use crate::{Cell, Result, Route};

impl Query<'_> {
    /// The cost from each start to its goal, in order, with infinity where there is no route.
    pub fn route_costs(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<f64>> {
        pairs
            .iter()
            .map(|&(start, goal)| Ok(self.route_cost(&[start], &[goal])?.unwrap_or(f64::INFINITY)))
            .collect()
    }

    /// The route from each start to its goal, in order, where there is one.
    pub fn routes(&self, pairs: &[(Cell, Cell)]) -> Result<Vec<Option<Route>>> {
        pairs
            .iter()
            .map(|&(start, goal)| super::routes::or_none(self.route(&[start], &[goal]).map(Some)))
            .collect()
    }
}
