//! Which open cells can reach one another.

use fearless_simd::Simd;

use crate::bits::set_bits;
use crate::buffer::reserve;
use crate::effort::Effort;
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::{Buffer, Cell, Result};

/// The cells between two calls of the watcher.
const REPORT_EVERY: usize = 1 << 20;

/// Open cells side by side in a row.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// An earlier run of its region, or itself. In the end, the region's first run.
    region: u32,
}

/// A terrain's connected regions, as runs of open cells.
pub(crate) struct Regions {
    runs: Vec<Run>,
    /// Where each row's runs begin, and then their number.
    rows: Buffer<u32>,
}

impl Regions {
    pub fn new(terrain: &Terrain, effort: Effort) -> Result<Self> {
        let (shape, moves) = (terrain.shape, terrain.moves);
        let slack = u32::from(moves.diagonals_connect());
        let mut regions = Self { runs: Vec::new(), rows: Buffer::zeroed(shape.height + 1)? };
        let (mut above, mut edges) = (0, Vec::new());
        let rows_a_report = REPORT_EVERY.div_ceil(shape.width);
        for y in 0..shape.height {
            let first = regions.runs.len();
            edges.clear();
            reserve(&mut edges, shape.width + 1)?;
            vectorised!(|simd| find_edges(simd, terrain, y, &mut edges));
            reserve(&mut regions.runs, edges.len() / 2)?;
            let runs = edges.chunks_exact(2).zip(first as u32..);
            regions.runs.extend(runs.map(|(ends, region)| Run {
                start: ends[0],
                end: ends[1],
                region,
            }));
            regions.rows[y + 1] = regions.runs.len() as u32;
            regions.join_rows(above, first, slack);
            above = first;
            if (y + 1) % rows_a_report == 0 {
                effort.report(y as f64 / shape.height as f64)?;
            }
        }
        for run in 0..regions.runs.len() {
            regions.runs[run].region = regions.runs[regions.runs[run].region as usize].region;
        }
        Ok(regions)
    }

    /// Whether any of `starts` shares a region with any of `goals`. All must be open.
    pub fn connect(&self, starts: &[Cell], goals: &[Cell]) -> bool {
        if let &[start] = starts {
            let region = self.region(start);
            return goals.iter().any(|&goal| self.region(goal) == region);
        }
        let regions: rustc_hash::FxHashSet<_> =
            starts.iter().map(|&start| self.region(start)).collect();
        goals.iter().any(|&goal| regions.contains(&self.region(goal)))
    }

    fn region(&self, cell: Cell) -> Option<u32> {
        let runs = &self.runs[self.rows[cell.y] as usize..self.rows[cell.y + 1] as usize];
        runs.get(runs.partition_point(|run| run.end as usize <= cell.x)).map(|run| run.region)
    }

    /// Joins the runs of the last row, from `first` on, to those that they touch in the row above.
    fn join_rows(&mut self, mut above: usize, first: usize, slack: u32) {
        let mut below = first;
        while above < first && below < self.runs.len() {
            let (upper, lower) = (self.runs[above], self.runs[below]);
            if upper.start < lower.end + slack && lower.start < upper.end + slack {
                let (one, other) = (self.root(upper.region), self.root(lower.region));
                self.runs[one.max(other) as usize].region = one.min(other);
            }
            above += usize::from(upper.end <= lower.end);
            below += usize::from(upper.end > lower.end);
        }
    }

    /// The first run known to share a region with `run`. The way there is halved for next time.
    fn root(&mut self, mut run: u32) -> u32 {
        loop {
            let parent = self.runs[run as usize].region;
            let grandparent = self.runs[parent as usize].region;
            if parent == grandparent {
                return parent;
            }
            (self.runs[run as usize].region, run) = (grandparent, grandparent);
        }
    }
}

/// Lists the columns where the runs of row `y` begin and end, by turns.
#[inline(always)]
fn find_edges<S: Simd>(simd: S, terrain: &Terrain, y: usize, edges: &mut Vec<u32>) {
    let (width, mut carry) = (terrain.shape.width, 0);
    for x in (0..width).step_by(64) {
        let open = terrain.open_bits(simd, y * width + x, (width - x).min(64));
        edges.extend(set_bits(open ^ (open << 1 | carry)).map(|bit| (x + bit) as u32));
        carry = open >> 63;
    }
    if carry != 0 {
        edges.push(width as u32);
    }
}
