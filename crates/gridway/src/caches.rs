//! What a grid remembers to speed up later routes.

use crate::Rect;
use crate::costs::Costs;

#[derive(Clone, Default)]
pub(crate) struct Caches {}

impl Caches {
    /// Called after the cells of `area` have changed.
    pub fn edited(&mut self, _costs: &Costs, _area: &Rect) {}
}
