//! A search outwards from sources, for any terrain, by one of three kernels that leave the same
//! totals.

mod queue;
mod tiles;
mod tiny;
mod units;

use self::tiles::Tiles;
use self::units::Units;
use crate::effort::Effort;
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Result, Travel};

/// The scratch memory that each kernel keeps between a thread's searches.
const KEPT_BYTES: usize = 48 << 20;

/// A search to run.
#[derive(Clone, Copy)]
pub(crate) struct Flood<'a> {
    pub terrain: &'a Terrain<'a>,
    pub travel: Travel,
    /// Open cells, at least one.
    pub sources: &'a [Cell],
    /// The total that each source starts with; empty if all start with 0.
    pub offsets: &'a [f64],
    /// If there are any, only the cheapest ways to the nearest of them need be right.
    pub goals: &'a [Cell],
    /// Totals above this need not be right.
    pub limit: f64,
    pub effort: Effort<'a>,
}

/// What to try when tiles have given up.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    /// The totals outgrew the lanes.
    WiderLanes,
    /// The ways wind too much for tiles to pay.
    Queue,
}

/// What a flood leaves. A total that need not be right is too high, never too low.
pub(crate) trait Totals {
    /// The total of a cell of the grid; infinity if it was not reached.
    fn total(&self, cell: Cell) -> f64;

    /// About how many cells the search touched.
    fn area(&self) -> usize;

    /// Calls `visit` with a first index and the totals from there on, for disjoint runs in no
    /// order that hold every cell reached.
    fn for_each_run(&self, visit: &mut dyn FnMut(usize, &[f64]));

    /// Every cell's total, row by row, with infinity for those above `limit`. This uses them up.
    fn take_all(&mut self, limit: f64, effort: Effort) -> Result<Buffer<f64>>;

    /// See [`Tracer::trace`].
    fn trace(&self, tracer: &Tracer, end: Cell) -> Vec<Cell> {
        tracer.trace(end, |cell| self.total(cell))
    }
}

impl<'a> Flood<'a> {
    /// A flood from `sources` over everything that they reach.
    pub fn new(terrain: &'a Terrain<'a>, sources: &'a [Cell], effort: Effort<'a>) -> Self {
        Self {
            terrain,
            travel: Travel::From,
            sources,
            offsets: &[],
            goals: &[],
            limit: f64::INFINITY,
            effort,
        }
    }

    /// Searches with the fastest kernel that fits, and lends the totals to `read`.
    pub fn run<R>(&self, read: impl FnOnce(&mut dyn Totals) -> Result<R>) -> Result<R> {
        if let Some(mut board) = tiny::search(self) {
            return read(&mut board);
        }
        let mut next = if suits_tiles(self.terrain) { Next::WiderLanes } else { Next::Queue };
        let mut narrow = None;
        if next == Next::WiderLanes
            && let Some(units) = Units::<u16>::whole(self)
        {
            let mut tiles = Tiles::new(self, units)?;
            let Some(advice) = tiles.run(self)? else { return read(&mut tiles) };
            (next, narrow) = (advice, (advice == Next::WiderLanes).then_some(tiles));
        }
        if next == Next::WiderLanes
            && let Some(units) = Units::<u32>::whole(self)
        {
            let mut tiles = Tiles::new(self, units)?;
            narrow.map_or(Ok(()), |narrow| tiles.adopt(narrow))?;
            let Some(advice) = tiles.run(self)? else { return read(&mut tiles) };
            next = advice;
        }
        if next == Next::WiderLanes {
            let mut tiles = Tiles::new(self, Units::plain(self))?;
            if tiles.run(self)?.is_none() {
                return read(&mut tiles);
            }
        }
        match Units::<u32>::whole(self).filter(|units| units.cannot_overflow(self)) {
            Some(units) => read(&mut queue::search(self, units)?),
            None => read(&mut queue::search(self, Units::plain(self))?),
        }
    }

    fn least_offset(&self) -> f64 {
        self.offsets.iter().copied().reduce(f64::min).unwrap_or(0.0)
    }

    fn seeds(&self) -> impl Iterator<Item = (Cell, f64)> {
        let offsets = self.offsets.iter().copied().chain(std::iter::repeat(0.0));
        self.sources.iter().copied().zip(offsets)
    }
}

/// Gives each cell the number of the root that its links lead to, or -1; or gives `None` on a map
/// where going cell by cell is faster.
///
/// A link is a [`Direction`](crate::Direction) as a byte; larger bytes lead nowhere. A root's
/// number is its place in `sources`.
pub(crate) fn spread(
    terrain: &Terrain,
    links: &[u8],
    sources: &[Cell],
    roots: impl Iterator<Item = (Cell, usize)> + Clone,
    effort: Effort,
) -> Result<Option<Buffer<i32>>> {
    if suits_tiles(terrain) && roots.clone().all(|(_, number)| number < usize::from(u16::MAX)) {
        tiles::spread(terrain, links, sources, roots, effort)
    } else {
        Ok(None)
    }
}

/// `total` if it is at most `limit`, and otherwise infinity.
#[inline(always)]
pub(crate) fn within(total: f64, limit: f64) -> f64 {
    if total <= limit { total } else { f64::INFINITY }
}

/// A strip would be mostly padding, and in corridors each tile is visited many times.
fn suits_tiles(terrain: &Terrain) -> bool {
    let (width, height) = (terrain.shape.width, terrain.shape.height);
    width.max(height) <= 32 || (width.min(height) >= 8 && !terrain.is_mostly_corridors())
}
