//! Checks hazards, and finds their zones in as few passes as it can.

use std::cmp::Reverse;

use super::paint::paint;
use super::penalties::Penalties;
use super::{Mask, Region, Span, Stencil, Walk, Zones, whole};
use crate::effort::Effort;
use crate::numbers::{check, with_slack};
use crate::simd::vectorised;
use crate::{Cell, Grid, Hazard, MAX_COST, Metric, Rect, Result};

/// A distance in cells as a whole number: its square, in the Euclidean metric.
pub(crate) type Level = u64;

/// So many passes are quick enough to need neither merging nor a report to the watcher.
const FEW_PASSES: usize = 16;

/// Cells of the grid, and how far around them a zone reaches.
#[derive(Clone, Copy)]
pub(crate) struct Danger<'a> {
    pub cells: &'a [Cell],
    pub metric: Metric,
    pub level: Level,
    /// The least and the largest column and row among the cells, if there are any.
    corners: [Cell; 2],
}

impl<'a> Danger<'a> {
    /// Checks `cells`, and settles how to measure from them.
    pub fn new(
        grid: &Grid,
        cells: &'a [Cell],
        metric: Option<Metric>,
        radius: f64,
    ) -> Result<Self> {
        let corners = vectorised!(corners(cells));
        if !grid.contains(corners[1]) {
            cells.iter().try_for_each(|&cell| grid.shape().check(cell))?;
        }
        let usual = if grid.frame().is_some() { Metric::Euclidean } else { Metric::Steps };
        let metric =
            match metric.unwrap_or(usual) {
                // With no walls to walk around, a stencil gives the same zone sooner.
                Metric::Steps if grid.ground().wall_count() == 0 => {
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
        Ok(Self { cells, metric, level: level.min(furthest), corners })
    }

    /// The same cells, reaching as far as `level`.
    pub fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Each of its cells as a danger of its own.
    pub(super) fn each(self) -> impl Iterator<Item = Self> {
        self.cells.chunks(1).map(move |cells| Self { cells, corners: [cells[0]; 2], ..self })
    }

    /// The number of cells of all `dangers`, and the block around them, if they have any.
    pub(super) fn extent(dangers: &[Self]) -> Option<(usize, Rect)> {
        let present = dangers.iter().filter(|danger| !danger.cells.is_empty());
        let count = dangers.iter().map(|danger| danger.cells.len()).sum();
        Some((count, Rect::around(present.flat_map(|danger| danger.corners))?))
    }

    /// Its level as a distance in cells.
    pub fn distance(&self) -> f64 {
        let level = self.level as f64;
        if self.metric == Metric::Euclidean { level.sqrt() } else { level }
    }

    /// Whether one pass finds the zones of both.
    fn goes_with(&self, other: &Self) -> bool {
        self.metric == other.metric && (self.metric == Metric::Steps || self.level == other.level)
    }
}

#[inline(always)]
fn corners(cells: &[Cell]) -> [Cell; 2] {
    let (mut least, mut most) = (Cell::new(usize::MAX, usize::MAX), Cell::default());
    for cell in cells {
        least = Cell { x: least.x.min(cell.x), y: least.y.min(cell.y) };
        most = Cell { x: most.x.max(cell.x), y: most.y.max(cell.y) };
    }
    [least, most]
}

impl Region {
    /// The cells where the traveller of `grid` is in the zone of any of `dangers`, which go
    /// together.
    pub fn zone(grid: &Grid, dangers: &[Danger], effort: Effort) -> Result<Self> {
        let Danger { metric, level, .. } = dangers[0];
        let Some((count, bounds)) = Danger::extent(dangers) else {
            return Ok(Self::Spans(Vec::new()));
        };
        if metric == Metric::Steps {
            return Walk::new(grid, dangers, effort).zone(count, &bounds);
        }
        let (ball, mut stencils) =
            (Stencil::ball(grid.shape(), metric, level), grid.body_stencils());
        stencils.insert(0, &ball);
        let cells = dangers.iter().flat_map(|danger| danger.cells);
        let insert = |mask: &mut Mask| dangers.iter().for_each(|danger| mask.insert(danger.cells));
        Self::spread(
            cells.map(|&cell| Span::from(cell)),
            (count, bounds),
            insert,
            &stencils,
            effort,
        )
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

        // Neighbours share their part of memory.
        dear.sort_by_key(|(danger, _)| (danger.corners[0].y / 32, danger.corners[0].x));
        let regions = (1..).zip(&dear).map(|(done, &(danger, penalty))| {
            report(effort, done, dear.len())?;
            Ok((Region::zone(grid, &[danger], effort)?, penalty))
        });
        let mut zones =
            Self { penalties: Penalties::new(grid.shape(), regions)?, ..Self::default() };
        zones.forbid_all(grid, forbidding, effort)?;
        Ok(zones)
    }

    fn forbid_all(&mut self, grid: &Grid, mut dangers: Vec<Danger>, effort: Effort) -> Result<()> {
        let (shape, words) = (grid.shape(), Mask::words_for(&whole(grid.shape())));
        dangers.sort_unstable_by_key(|danger| (danger.metric as u8, Reverse(danger.level)));
        let mut groups: Vec<_> = dangers.chunk_by(Danger::goes_with).collect();

        // A pass for each of many radii would go over the grid many times.
        let count = |group: &[Danger]| group.iter().map(|danger| danger.cells.len()).sum::<usize>();
        let is_minor =
            |group: &[Danger]| group[0].metric != Metric::Steps && count(group) <= words / 16 + 1;
        if groups.len() > FEW_PASSES {
            let minor = groups.iter().filter(|group| is_minor(group));
            let minor: Vec<_> = minor.flat_map(|group| group.iter().copied()).collect();
            let rows = |danger: &Danger| (2 * danger.distance() as usize + 1).min(shape.height);
            let spans = minor.iter().map(|danger| danger.cells.len().saturating_mul(rows(danger)));
            if Region::suits_mask(spans.fold(0, usize::saturating_add), &whole(shape)) {
                let painted = Region::Mask(paint(shape, &minor, effort)?);
                self.forbid(shape, &painted.dilated(&grid.body_stencils(), effort)?)?;
                groups.retain(|group| !is_minor(group));
            }
        }
        for (done, group) in (1..).zip(&groups) {
            self.forbid(shape, &Region::zone(grid, group, effort)?)?;
            report(effort, done, groups.len())?;
        }
        Ok(())
    }
}

fn report(effort: Effort, done: usize, passes: usize) -> Result<()> {
    if done.is_multiple_of(FEW_PASSES) {
        effort.report(done as f64 / passes as f64)
    } else {
        Ok(())
    }
}
