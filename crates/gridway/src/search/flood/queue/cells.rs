//! The scalar kernel's own copy of the cells that it touches.

use crate::costs::Number;
use crate::simd::vectorised;
use crate::terrain::Terrain;
use crate::{Buffer, Result};

/// Cells are copied this many indices at a time, when first touched.
pub(super) const BLOCK: usize = 256;

/// Arrays by index, of which only the loaded blocks mean anything. They are kept between searches.
#[derive(Default)]
pub(super) struct Memory {
    pub totals: Buffer<f64>,
    costs: Buffer<f64>,
    exits: Buffer<u8>,
    is_loaded: Buffer<u8>,
    pub loaded: Vec<u32>,
}

/// [`Memory`] as one search sees it.
pub(super) struct Cells<'a, L> {
    pub totals: &'a mut [L],
    /// Empty unless they [must be copied](copies_costs).
    pub costs: &'a mut [L],
    /// A bit for each direction in which a step is allowed. All are clear in blocks not loaded,
    /// which a cell that was stepped on cannot be mistaken for, since it has a way back.
    pub exits: &'a mut [u8],
    pub is_loaded: &'a mut [u8],
    loaded: &'a mut Vec<u32>,
}

/// Whether the costs vary, and cannot be read where the grid stores them.
fn copies_costs(terrain: &Terrain) -> bool {
    terrain.summary.uniform().is_none() && terrain.stored_costs().is_none()
}

impl Memory {
    /// Forgets the last search, in time that follows what it touched, and makes room for another.
    pub fn reset<L: Number>(&mut self, terrain: &Terrain) -> Result<()> {
        for block in self.loaded.drain(..).map(|block| block as usize) {
            self.is_loaded[block] = 0;
            self.exits[block * BLOCK..][..BLOCK].fill(0);
        }
        let cells = terrain.shape.cells();
        let words = (cells * size_of::<L>()).div_ceil(size_of::<f64>());
        self.totals.reserve(words)?;
        self.costs.reserve(if copies_costs(terrain) { words } else { 0 })?;
        self.exits.reserve(cells.next_multiple_of(BLOCK))?;
        self.is_loaded.reserve(cells.div_ceil(BLOCK))
    }

    pub fn cells<L: Number>(&mut self, terrain: &Terrain) -> Cells<'_, L> {
        let cells = terrain.shape.cells();
        let with_costs = if copies_costs(terrain) { cells } else { 0 };
        Cells {
            totals: &mut bytemuck::cast_slice_mut(&mut self.totals)[..cells],
            costs: &mut bytemuck::cast_slice_mut(&mut self.costs)[..with_costs],
            exits: &mut self.exits[..cells],
            is_loaded: &mut self.is_loaded,
            loaded: &mut self.loaded,
        }
    }

    /// The totals, the exits, and whether each block is loaded.
    pub fn view<L: Number>(&self) -> (&[L], &[u8], &[u8]) {
        (bytemuck::cast_slice(&self.totals), &self.exits, &self.is_loaded)
    }
}

impl<L: Number> Cells<'_, L> {
    /// Makes sure that the cell at `index` can be read.
    #[inline(always)]
    pub fn touch(&mut self, terrain: &Terrain, index: usize) {
        if self.is_loaded[index / BLOCK] == 0 {
            self.load(terrain, index / BLOCK);
        }
    }

    #[inline(never)]
    fn load(&mut self, terrain: &Terrain, block: usize) {
        self.is_loaded[block] = 1;
        self.loaded.push(block as u32);
        let cells = block * BLOCK..self.exits.len().min((block + 1) * BLOCK);
        vectorised!({
            self.totals[cells.clone()].fill(L::FAR);
            if !self.costs.is_empty() {
                terrain.read(cells.start, &mut self.costs[cells.clone()]);
            }
            let exits = terrain.exits::<BLOCK, { BLOCK + 2 }>(cells.start);
            self.exits[cells.clone()].copy_from_slice(&exits[..cells.len()]);
        });
    }
}
