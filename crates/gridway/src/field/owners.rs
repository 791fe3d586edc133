//! Which source serves each cell: the one that its links lead to.

use super::Field;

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
    match spread(&terrain, field.links()?, &field.sources, roots, field.effort())? {
        Some(owners) => Ok(owners),
        None if terrain.moves.has_diagonals() => spread_cell_by_cell::<8>(field),
        None => spread_cell_by_cell::<4>(field),
    }
}

/// Walks the links backwards from the roots, breadth first, without a branch on their directions.
fn spread_cell_by_cell<const WAYS: usize>(field: &Field) -> Result<Buffer<i32>> {
    /// Cells taken between moves of those that wait to the start of the queue.
    const ROUND: usize = 1024;
    let (shape, links) = (field.grid.shape(), field.links()?);
    let (mut all_owners, strides) = (Buffer::filled(shape.cells(), NOBODY)?, shape.strides());
    let owners = &mut all_owners[..links.len()];
    let roots = field.roots().numbers.iter();
    let mut queue: Vec<_> =
        roots.map(|(&root, &number)| (shape.index(root) as u32, number as i32)).collect();
    let mut tail = queue.len();
    while tail > 0 {
        let (mut head, round) = (0, ROUND.max(tail));
        queue.resize(queue.len().max(tail + (round + 1) * WAYS), (0, 0));
        while head < tail.min(round) {
            let (index, owner) = queue[head];
            owners[index as usize] = owner;
            head += 1;
            for (way, stride) in strides[..WAYS].iter().enumerate() {
                // No link crosses the grid's edge, so an index that wraps to another row never
                // matches.
                let child = (index as usize).wrapping_add_signed(-stride);
                queue[tail] = (child as u32, owner);
                tail += usize::from(links.get(child) == Some(&(way as u8)));
            }
        }
        queue.copy_within(head..tail, 0);
        tail -= head;
    }
    Ok(all_owners)
}
