//! Dangers to keep away from.

use crate::numbers::check;
use crate::{Cell, MAX_COST, Result, words};

/// Cells to keep away from. Its zone is every cell within `radius` of one of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Hazard {
    /// Where the danger is. These may be walls.
    pub cells: Vec<Cell>,
    /// How far it reaches, centre to centre and inclusive, in map units.
    pub radius: f64,
    /// How that is measured. By default in steps, or in a straight line on a grid with a frame.
    pub metric: Option<Metric>,
    /// What is added to the cost of each cell in the zone. Without it the zone is forbidden.
    pub penalty: Option<f64>,
}

impl Hazard {
    /// A forbidden zone in the grid's default metric.
    pub fn new(cells: impl Into<Vec<Cell>>, radius: f64) -> Self {
        Self { cells: cells.into(), radius, metric: None, penalty: None }
    }

    /// The same, measured in `metric`.
    pub fn with_metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// The same zone, dearer by `penalty` instead of forbidden.
    pub fn with_penalty(self, penalty: f64) -> Self {
        Self { penalty: Some(penalty), ..self }
    }

    /// Refuses a negative radius, a penalty that is negative or above [`MAX_COST`], and NaN.
    ///
    /// Every query does this, and checks that the cells are in its grid.
    pub fn check(&self) -> Result<()> {
        check("a hazard's radius", self.radius, self.radius >= 0.0, "0 or more")?;
        let penalty = self.penalty.unwrap_or(0.0);
        let valid = (0.0..=MAX_COST).contains(&penalty);
        check("a hazard's penalty", penalty, valid, "from 0 to 1e280").map(drop)
    }
}

/// How the distance to a danger is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The fewest moves around walls, whatever they cost. Each counts as one cell size.
    Steps,
    /// Columns plus rows, through walls.
    Manhattan,
    /// The larger of columns and rows, through walls.
    Chebyshev,
    /// A straight line, through walls.
    Euclidean,
}

words!(Metric as "metric":
    Steps = "steps", Manhattan = "manhattan", Chebyshev = "chebyshev", Euclidean = "euclidean");
