//! A copy of the costs with more walls.

use std::sync::Arc;

use super::{Base, Costs, GridBuilder, Number, Summary};
use crate::bits::scatter_row;
use crate::simd::vectorised;
use crate::zones::Mask;
use crate::{Buffer, Result};

impl Costs {
    /// The same costs with walls at `walls`, which covers the grid and holds the present walls too.
    pub fn with_walls(&self, walls: &Mask) -> Result<Self> {
        if self.patches.is_some() {
            return GridBuilder::copy_of(self)?.with_walls(walls);
        }
        let base = match &*self.base {
            Base::Bytes(values) => Base::Bytes(walled(values, walls)?),
            Base::Singles(values) => Base::Singles(walled(values, walls)?),
            Base::Doubles(values) => Base::Doubles(walled(values, walls)?),
        };
        let usual = self.summary.uniform().map(|cost| (cost, 0));
        let summary = Summary { walls: walls.count(), usual, ..self.summary };
        Ok(Self { shape: self.shape, summary, base: Arc::new(base), patches: None })
    }
}

fn walled<T: Number>(values: &[T], walls: &Mask) -> Result<Buffer<T>> {
    let (mut copy, width) = (Buffer::to_overwrite(values.len())?, walls.area().x.len());
    let rows = copy.chunks_exact_mut(width).zip(values.chunks_exact(width));
    vectorised!(|simd| for (y, (copy, row)) in rows.enumerate() {
        copy.copy_from_slice(row);
        scatter_row(simd, walls.row(y), T::FAR, copy);
    });
    Ok(copy)
}
