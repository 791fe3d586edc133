//! Checks hazards, and finds their zones in as few passes as it can.

use super::{Region, Span, Stencil, Zones, steps};
use crate::effort::Effort;
use crate::numbers::{check, with_slack};
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::{Cell, Grid, Hazard, MAX_COST, Metric, Result};

/// A distance in cells as a whole number: its square, in the Euclidean metric.
pub(crate) type Level = u64;

/// The hazards handled between two reports to the watcher.
const REPORT_HAZARDS: usize = 64;

/// Cells of the grid, and how far around them a zone reaches.
#[derive(Clone, Copy)]
pub(crate) struct Danger<'a> {
    pub cells: &'a [Cell],
    pub metric: Metric,
    pub level: Level,
}

impl<'a> Danger<'a> {
    /// Checks `cells`, and settles how to measure from them.
    pub fn new(
        grid: &Grid,
        cells: &'a [Cell],
        metric: Option<Metric>,
        radius: f64,
    ) -> Result<Self> {
        cells.iter().try_for_each(|&cell| grid.shape().check(cell))?;
        let usual = if grid.frame().is_some() { Metric::Euclidean } else { Metric::Steps };
        let metric = match metric.unwrap_or(usual) {
            // With no walls to walk around, a stencil gives the same zone sooner.
            Metric::Steps if grid.ground().wall_count() == 0 && grid.width() >= 16 => {
                if grid.moves().has_diagonals() { Metric::Chebyshev } else { Metric::Manhattan }
            }
            metric => metric,
        };
        let reach = with_slack(radius / grid.cell_size());
        let level = if metric == Metric::Euclidean { reach * reach } else { reach } as Level;
        let (width, height) = (grid.width() as u64, grid.height() as u64);
        let furthest = match metric {
            Metric::Steps => width * height,
            Metric::Manhattan => width + height,
            Metric::Chebyshev => width.max(height),
            Metric::Euclidean => width * width + height * height,
        };
        Ok(Self { cells, metric, level: level.min(furthest) })
    }

    /// Its level as a distance in cells.
    pub fn distance(&self) -> f64 {
        let level = self.level as f64;
        if self.metric == Metric::Euclidean { level.sqrt() } else { level }
    }

    /// Dangers with the same key can be grown together.
    fn key(&self) -> (u8, Level) {
        (self.metric as u8, if self.metric == Metric::Steps { 0 } else { self.level })
    }
}

impl Region {
    /// The cells where the traveller of `grid` is in the zone of any of `dangers`, which share a key.
    pub fn zone(grid: &Grid, dangers: &[Danger], effort: Effort) -> Result<Self> {
        let (Danger { metric, level, .. }, mut stencils) = (dangers[0], grid.body_stencils());
        if metric == Metric::Steps {
            let mut ground = Terrain::new(grid.ground(), None);
            ground.moves = grid.moves();
            let monsters = dangers
                .iter()
                .flat_map(|danger| danger.cells.iter().map(|&cell| (cell, danger.level)));
            return steps::walk(&ground.counting_steps(), monsters, &stencils, effort);
        }
        let ball = Stencil::ball(grid.shape(), metric, level);
        stencils.insert(0, &ball);
        let cells = dangers.iter().flat_map(|danger| danger.cells);
        Self::spread(cells.map(|&cell| Span::from(cell)), &stencils, effort)
    }
}

impl Zones {
    /// Checks `hazards` and finds their zones.
    pub(crate) fn new(grid: &Grid, hazards: &[Hazard], effort: Effort) -> Result<Self> {
        let (mut forbidding, mut dear, mut all_penalties) = (Vec::new(), Vec::new(), 0.0);
        for hazard in hazards {
            hazard.check()?;
            let danger = Danger::new(grid, &hazard.cells, hazard.metric, hazard.radius)?;
            match hazard.penalty {
                None => forbidding.push(danger),
                Some(0.0) => {}
                Some(penalty) => {
                    all_penalties += penalty;
                    dear.push((danger, penalty));
                }
            }
        }
        check(
            "the sum of the penalties",
            all_penalties,
            all_penalties <= MAX_COST,
            "at most 1e280",
        )?;

        let (mut zones, shape) = (Self::default(), grid.shape());
        let report = |done: usize, of: usize| match done % REPORT_HAZARDS {
            0 => effort.report(done as f64 / of as f64),
            _ => Ok(()),
        };
        forbidding.sort_unstable_by_key(Danger::key);
        for (done, group) in (1..).zip(forbidding.chunk_by(|a, b| a.key() == b.key())) {
            zones.forbid(shape, &Region::zone(grid, group, effort)?)?;
            report(done, forbidding.len())?;
        }
        for (done, &(danger, penalty)) in (1..).zip(&dear) {
            let zone = Region::zone(grid, &[danger], effort)?;
            vectorised!(
                zone.try_for_each(|span| zones.penalties.add(span.indices(shape), penalty))
            )?;
            report(done, dear.len())?;
        }
        Ok(zones)
    }
}
