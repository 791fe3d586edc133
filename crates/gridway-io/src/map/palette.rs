//! Turns one-byte codes, such as symbols or shades, into costs.

use gridway::GridBuilder;

use crate::Result;
use crate::simd::vectorised;

/// Cells converted at a time, in the first cache.
const CHUNK: usize = 4096;

/// The cost of each code, in the form that converts fastest.
pub(super) enum Palette {
    /// Every cost is 1, but for a few runs of codes (the first, and how many more) that are walls.
    /// Comparing with those takes whole vectors, where looking up takes a byte at a time.
    Walls(Vec<(u8, u8)>),
    /// Whole costs below [`Self::WALL`].
    Bytes(Box<[u8; 256]>),
    Any(Box<[f64; 256]>),
}

impl Palette {
    const WALL: u8 = u8::MAX;

    /// `cost` gives `None` for a code that does not occur.
    pub fn new(cost: impl Fn(u8) -> Option<f64>) -> Self {
        let costs: [Option<f64>; 256] = std::array::from_fn(|code| cost(code as u8));
        let open = || costs.iter().flatten().filter(|cost| cost.is_finite());
        if open().all(|&cost| cost == 1.0) {
            let mut runs = Vec::new();
            let mut first = 0;
            for run in costs.chunk_by(|a, b| (*a == Some(1.0)) == (*b == Some(1.0))) {
                if run.contains(&Some(f64::INFINITY)) {
                    runs.push((first as u8, (run.len() - 1) as u8));
                }
                first += run.len();
            }
            if runs.len() <= 6 {
                return Self::Walls(runs);
            }
        }
        let filled = costs.map(|cost| cost.unwrap_or(f64::INFINITY));
        if open().all(|&cost| cost.fract() == 0.0 && cost < Self::WALL.into()) {
            Self::Bytes(filled.map(|cost| cost as u8).into())
        } else {
            Self::Any(filled.into())
        }
    }

    /// Appends the cells that `codes` stand for.
    pub fn push(&self, codes: &[u8], builder: &mut GridBuilder) -> Result<()> {
        for codes in codes.chunks(CHUNK) {
            let walls = &mut [false; CHUNK][..codes.len()];
            match self {
                Self::Walls(runs) => {
                    vectorised!(for &(first, more) in runs {
                        for (wall, code) in walls.iter_mut().zip(codes) {
                            *wall |= code.wrapping_sub(first) <= more;
                        }
                    });
                    builder.push_walls(walls)?;
                }
                Self::Bytes(table) => {
                    let costs = &mut [0; CHUNK][..codes.len()];
                    look_up(table, codes, costs);
                    for (wall, &cost) in walls.iter_mut().zip(&*costs) {
                        *wall = cost == Self::WALL;
                    }
                    builder.push_masked(costs, walls)?;
                }
                Self::Any(table) => {
                    let costs = &mut [0.0; CHUNK][..codes.len()];
                    look_up(table, codes, costs);
                    builder.push(costs)?;
                }
            }
        }
        Ok(())
    }
}

fn look_up<T: Copy>(table: &[T; 256], codes: &[u8], values: &mut [T]) {
    for (value, &code) in values.iter_mut().zip(codes) {
        *value = table[usize::from(code)];
    }
}
