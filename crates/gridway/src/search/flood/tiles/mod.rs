//! The vector kernel: Dijkstra's method over tiles instead of cells.
//!
//! Tiles wait in a queue, keyed by the least total waiting to enter. A visit relaxes a whole tile
//! in vector registers and wakes each neighbour whose border it lowered. Tiles are visited again
//! whenever a better total arrives, so the order affects only the time, never the result.

mod export;
mod layout;
mod store;
mod sweep;
mod team;
mod weights;
mod worker;

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use self::export::Rows;
use self::layout::{Lane, Layout};
use self::store::{Tile, Tiling};
use self::team::ROUND;
use self::worker::{Tally, Worker};
use super::units::Units;
use super::{Flood, KEPT_BYTES, Next};
use crate::cell::Shape;
use crate::costs::{Number, convert_run};
use crate::effort::Effort;
use crate::moves::Prices;
use crate::terrain::Terrain;
use crate::{Buffer, Cell, Moves, Rect, Result};

/// A search of a whole grid is shared among threads from this many cells on.
const SHARED_FROM: usize = 1 << 21;

/// A search that touches fewer tiles wakes no other thread.
const ALONE_TILES: usize = 128;
/// Sweeps between reports of progress.
const REPORT_EVERY: usize = 1 << 14;

thread_local!(static SPARE_WORKERS: RefCell<Vec<Vec<Worker>>> = const { RefCell::new(Vec::new()) });

/// What decides the steps.
#[derive(Clone, Copy)]
enum Ground<'a, L> {
    Costs(&'a Terrain<'a>, Prices<L>),
    /// For each index, the direction from which that cell takes its number; and each number's root.
    Links(&'a [u8], &'a [Cell]),
}

/// What all workers know of a search. Totals are counted in lanes' units.
struct Job<'a, L> {
    level: Level,
    tiling: Tiling<L>,
    ground: Ground<'a, L>,
    moves: Moves,
    /// A block around the goals, and the least that a cell's length of travel costs.
    goals: Option<(Rect, f64)>,
    /// No total is less.
    floor: f64,
    /// See [`Units::ceiling`].
    ceiling: L,
}

impl<'a, L: Lane> Job<'a, L> {
    fn new(shape: Shape, moves: Moves, ground: Ground<'a, L>) -> Self {
        fn lanes<S: Simd, L: Lane>(_: S) -> usize {
            Layout::<S, L>::LANES
        }
        let level = crate::simd::level();
        let tiling = Tiling::new(shape, dispatch!(level, simd => lanes::<_, L>(simd)));
        Self { level, tiling, ground, moves, goals: None, floor: 0.0, ceiling: L::FAR }
    }

    /// See [`Worker::work`].
    fn work(&self, worker: &mut Worker, visits: usize, bound: f64) -> Result<()> {
        dispatch!(self.level, simd => worker.work(Layout::new(simd), self, visits, bound))
    }

    /// The key for a tile in which some of `cells` were lowered, to `least` or more.
    /// No way through them costs less.
    #[inline(always)]
    fn priority(&self, least: L, cells: &Rect) -> f64 {
        if let Ground::Links(_, roots) = self.ground {
            // Links lead away from their root, so this is close to the order in which tiles fill.
            let root = roots[least.to_f64() as usize];
            let away =
                |span: &Range<usize>, from: usize| (span.start + span.len() / 2).abs_diff(from);
            return Moves::EIGHT.open_distance(away(&cells.x, root.x), away(&cells.y, root.y));
        }
        let Some((goals, least_step)) = &self.goals else { return least.to_f64() };
        let gap = |a: &Range<usize>, b: &Range<usize>| {
            (a.start.max(b.start) + 1).saturating_sub(a.end.min(b.end))
        };
        least.to_f64()
            + self.moves.open_distance(gap(&cells.x, &goals.x), gap(&cells.y, &goals.y))
                * least_step
    }
}

/// A search and its tiles. Dropping it hands the memory to the thread's next search.
struct Search<'a, L: Lane> {
    job: Job<'a, L>,
    workers: Vec<Worker>,
    /// How many of `workers` take part.
    team: usize,
}

impl<'a, L: Lane> Search<'a, L> {
    fn new(job: Job<'a, L>, team: usize) -> Result<Self> {
        let team = team.min(job.tiling.bands());
        let spare = || SPARE_WORKERS.try_with(|spare| spare.borrow_mut().pop()).ok().flatten();
        let mut workers = spare().unwrap_or_default();
        workers.resize_with(team.max(workers.len()), Worker::default);
        let mut search = Self { job, workers, team };
        for (rank, worker) in search.workers[..team].iter_mut().enumerate() {
            worker.start(&search.job, (rank, team))?;
        }
        Ok(search)
    }

    #[inline(always)]
    fn rank_of(&self, tile: Tile) -> usize {
        if self.team == 1 { 0 } else { Tiling::<L>::band(tile) % self.team }
    }

    #[inline(always)]
    fn totals(&self, tile: Tile) -> Option<&[L]> {
        self.workers[self.rank_of(tile)].bands[Tiling::<L>::band(tile)].totals(tile)
    }

    #[inline(always)]
    fn count(&self, cell: Cell) -> L {
        let (tile, place) = self.job.tiling.locate(cell);
        self.totals(tile).map_or(L::FAR, |totals| totals[place])
    }

    /// The tiles that were touched, with their totals.
    fn tiles(&self) -> impl Iterator<Item = (Tile, &[L])> {
        let bands = self.workers[..self.team]
            .iter()
            .flat_map(|worker| worker.used_bands.iter().map(|&band| &worker.bands[band]));
        bands.flat_map(|band| {
            band.states.iter().filter_map(|state| Some((state.tile, band.totals(state.tile)?)))
        })
    }

    fn tally(&self) -> Tally {
        self.workers[..self.team].iter().map(|worker| worker.tally).sum()
    }

    fn seed(&mut self, cell: Cell, count: L) -> Result<()> {
        let rank = self.rank_of(self.job.tiling.locate(cell).0);
        self.workers[rank].seed(&self.job, cell, count)
    }

    /// Works until no tile waits. Before each round of visits, `bound` says which tiles still
    /// matter; once threads share the work it is asked no more.
    fn run(
        &mut self,
        round: usize,
        effort: Effort,
        bound: impl Fn(&Self) -> f64,
    ) -> Result<Option<Next>> {
        let all_tiles = self.job.tiling.columns * self.job.tiling.rows;
        let mut next_report = REPORT_EVERY;
        let mut review = |Tally { tiles, sweeps, overflowed }| {
            if sweeps > next_report {
                next_report = sweeps + REPORT_EVERY;
                effort.report(tiles as f64 / all_tiles as f64)?;
            }
            let too_slow = sweeps > (tiles + 16) * L::PATIENCE;
            Ok(overflowed.then_some(Next::WiderLanes).or(too_slow.then_some(Next::Queue)))
        };
        // Other threads are woken only once the search has proved large.
        while self.team == 1 || self.tally().tiles < ALONE_TILES {
            let mut was_waiting = false;
            for rank in 0..self.team {
                let bound = bound(self);
                was_waiting |= self.workers[rank].waiting() > 0;
                self.job.work(&mut self.workers[rank], round, bound)?;
                while let Some(letter) = self.workers[rank].outbox.pop() {
                    let to = self.rank_of(letter.to);
                    self.workers[to].inbox.push(letter);
                }
            }
            match review(self.tally())? {
                None if was_waiting => {}
                advice => return Ok(advice),
            }
        }
        let bound = bound(self);
        team::run(&self.job, &mut self.workers[..self.team], bound, review)
    }

    fn is_too_large_to_keep(&self) -> bool {
        self.tally().tiles * L::SIDE * L::SIDE * size_of::<L>() > KEPT_BYTES
    }
}

impl<L: Lane> Drop for Search<'_, L> {
    fn drop(&mut self) {
        if !self.is_too_large_to_keep() && !std::thread::panicking() {
            self.workers.iter_mut().for_each(Worker::finish::<L>);
            let _ = SPARE_WORKERS
                .try_with(|spare| spare.borrow_mut().push(std::mem::take(&mut self.workers)));
        }
    }
}

/// The totals that tiles found.
pub(super) struct Tiles<'a, L: Lane> {
    search: Search<'a, L>,
    units: Units<L>,
}

impl<'a, L: Lane> Tiles<'a, L> {
    /// Seeds a search.
    pub fn new(flood: &Flood<'a>, units: Units<L>) -> Result<Self> {
        let terrain = flood.terrain;
        // With four moves the full bound makes wide areas tie, and tiles out of order are visited
        // again and again.
        let least_step =
            units.least_step(flood) * if terrain.moves.has_diagonals() { 1.0 } else { 0.7 };
        let job = Job {
            goals: Rect::around(flood.goals.iter().copied()).map(|goals| (goals, least_step)),
            floor: units.count(flood.least_offset()),
            ceiling: units.ceiling,
            ..Job::new(terrain.shape, terrain.moves, Ground::Costs(terrain, units.prices))
        };
        let shared = flood.goals.is_empty() && terrain.shape.cells() >= SHARED_FROM;
        let mut search = Search::new(job, if shared { flood.effort.thread_count() } else { 1 })?;
        for (cell, offset) in flood.seeds() {
            search.seed(cell, L::from_f64(units.count(offset)))?;
        }
        Ok(Self { search, units })
    }

    /// Searches to the end, or gives up and says what to try instead.
    pub fn run(&mut self, flood: &Flood) -> Result<Option<Next>> {
        // Looking at the goals between rounds must cost less than a round.
        let round = if flood.goals.is_empty() { ROUND } else { 1 + flood.goals.len() / 16 };
        self.search.run(round, flood.effort, |search| {
            let counts = flood.goals.iter().map(|&goal| search.count(goal).to_f64());
            self.units.bound(flood, counts.fold(f64::INFINITY, f64::min))
        })
    }
}

impl Tiles<'_, u32> {
    /// Takes over the totals of a search that outgrew its lanes, so that little work is done again.
    pub fn adopt(&mut self, narrow: Tiles<u16>) -> Result<()> {
        let mut rows = Rows::new(1);
        for (tile, totals) in narrow.search.tiles() {
            let rank = self.search.rank_of(tile);
            let Search { job, workers, .. } = &mut self.search;
            // Each search keeps the level that it began with, which decides its layout.
            dispatch!(narrow.search.job.level, simd => rows.put(Layout::new(simd), 0, Some(totals)));
            dispatch!(job.level, simd => {
                workers[rank].overwrite(Layout::new(simd), job, tile, #[inline(always)] |y, row| {
                    convert_run(rows.row(y), row, |count| if count == u16::FAR { u32::FAR } else { count.into() });
                })
            })?;
        }
        Ok(())
    }
}

/// See [`super::spread`].
pub(super) fn spread(
    terrain: &Terrain,
    links: &[u8],
    sources: &[Cell],
    roots: impl Iterator<Item = (Cell, usize)>,
    effort: Effort,
) -> Result<Option<Buffer<i32>>> {
    let team = if terrain.shape.cells() >= SHARED_FROM { effort.thread_count() } else { 1 };
    let mut search =
        Search::new(Job::new(terrain.shape, terrain.moves, Ground::Links(links, sources)), team)?;
    for (cell, number) in roots {
        search.seed(cell, number as u16)?;
    }
    if search.run(ROUND, effort, |_| f64::INFINITY)?.is_some() {
        return Ok(None);
    }
    let numbers = search.take_all(
        effort,
        #[inline(always)]
        |number| if number == u16::FAR { -1 } else { number.into() },
    );
    numbers.map(Some)
}
