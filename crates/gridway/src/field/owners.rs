//! Which source serves each cell: the one that its links lead to.

use super::Field;
use super::links::{ROOT, UNREACHED};
use crate::{Buffer, Result};

pub(super) fn find(field: &Field) -> Result<Buffer<i32>> {
    const UNKNOWN: i32 = -1;
    let (shape, links) = (field.grid.shape(), field.links()?);
    let strides = shape.strides();
    let mut owners = Buffer::filled(shape.cells(), UNKNOWN)?;
    for (&root, &number) in &field.roots().numbers {
        owners[shape.index(root)] = number as i32;
    }
    let mut chain = Vec::new();
    for first in (0..shape.cells()).filter(|&index| links[index] != UNREACHED) {
        let mut index = first;
        while owners[index] == UNKNOWN && links[index] < ROOT {
            chain.push(index);
            index = index.wrapping_add_signed(strides[usize::from(links[index])]);
        }
        let owner = owners[index];
        chain.drain(..).for_each(|index| owners[index] = owner);
    }
    Ok(owners)
}
