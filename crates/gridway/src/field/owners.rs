//! Which source serves each cell: the one that its links lead to.

use super::Field;
use super::links::ROOT;
use crate::search::flood::spread;
use crate::simd::vectorised;
use crate::{Buffer, Result};

const NOBODY: i32 = -1;

pub(super) fn find(field: &Field) -> Result<Buffer<i32>> {
    let (terrain, roots) = (field.terrain(), &field.roots().numbers);
    if let (1, Some(&only)) = (roots.len(), roots.values().next()) {
        let (costs, mut owners) = (field.costs()?, Buffer::to_overwrite(terrain.shape.cells())?);
        vectorised!(for (owner, cost) in owners.iter_mut().zip(costs) {
            *owner = if cost.is_finite() { only as i32 } else { NOBODY };
        });
        return Ok(owners);
    }
    let roots = roots.iter().map(|(&cell, &number)| (cell, number));
    match spread(&terrain, field.links()?, roots, field.effort())? {
        Some(owners) => Ok(owners),
        None => spread_cell_by_cell(field),
    }
}

/// Walks the links backwards from the roots, breadth first, without a branch on their directions.
fn spread_cell_by_cell(field: &Field) -> Result<Buffer<i32>> {
    let (shape, links) = (field.grid.shape(), field.links()?);
    let (directions, strides) = (field.grid.moves().directions(), shape.strides());
    let mut owners = Buffer::filled(shape.cells(), NOBODY)?;
    let (mut front, mut next) = (Vec::new(), Vec::new());
    for (&root, &number) in &field.roots().numbers {
        owners[shape.index(root)] = number as i32;
        front.push(shape.index(root) as u32);
    }
    while !front.is_empty() {
        let mut found = 0;
        next.resize(front.len() * directions.len() + 1, 0);
        for &index in &front {
            for &way in directions {
                // No link crosses the grid's edge, so an index that wraps to another row never matches.
                let child = (index as usize).wrapping_add_signed(-strides[way as usize]);
                next[found] = child as u32;
                found += usize::from(links.get(child).copied().unwrap_or(ROOT) == way as u8);
            }
        }
        next.truncate(found);
        for &child in &next {
            let child = child as usize;
            owners[child] =
                owners[child.wrapping_add_signed(strides[usize::from(links[child] % 8)])];
        }
        std::mem::swap(&mut front, &mut next);
    }
    Ok(owners)
}
