//! Fields from sources and to targets.

use super::Query;
use super::endpoints::{End, usable};
use crate::numbers::check;
use crate::{Cell, Error, Field, MAX_COST, Result, Travel};

impl Query<'_> {
    /// Every cell's cost from the nearest of `sources`. See [`Query::field`].
    pub fn field_from(&self, sources: &[Cell]) -> Result<Field> {
        self.field(Travel::From, sources, None)
    }

    /// Every cell's cost to the nearest of `targets`. See [`Query::field`].
    pub fn field_to(&self, targets: &[Cell]) -> Result<Field> {
        self.field(Travel::To, targets, None)
    }

    /// Every cell's cost from or to the nearest of `sources`, each of which may carry an offset
    /// that is added to its costs. Offsets may be negative.
    ///
    /// A source on a wall gives [`Error::NoRoute`]. One in a forbidden zone is passed over,
    /// unless all are. With a budget, the time follows the area reached and not the grid.
    pub fn field(
        &self,
        travel: Travel,
        sources: &[Cell],
        offsets: Option<&[f64]>,
    ) -> Result<Field> {
        let limit = self.limit()?;
        if let Some(offsets) = offsets.filter(|offsets| offsets.len() != sources.len()) {
            return Err(Error::WrongCount {
                what: "offsets",
                expected: sources.len(),
                found: offsets.len(),
            });
        }
        let offsets = offsets.unwrap_or_default();
        for &offset in offsets {
            check("an offset", offset, offset.abs() <= MAX_COST, "from -1e280 to 1e280")?;
        }
        let (end, what) = match travel {
            Travel::From => (End::Start, "sources"),
            Travel::To => (End::Goal, "targets"),
        };
        let terrain = self.terrain()?;
        let sources = self.place(&terrain, sources, what)?;
        self.refuse_walls(&sources, end)?;
        usable(&terrain, &sources, end)?;
        Field::flood(
            self.grid,
            terrain.zones,
            travel,
            sources.into_owned(),
            offsets,
            limit,
            self.effort,
        )
    }
}
