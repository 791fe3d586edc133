//! Every cell's cost from or to a set of sources.

mod links;
mod owners;
mod storage;

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::storage::Storage;
use crate::effort::Effort;
use crate::search::flood::Flood;
use crate::terrain::Terrain;
use crate::trace::Tracer;
use crate::{Buffer, Cell, Direction, Grid, Reason, Result, Route, Travel, Zones};

/// Every cell's cost from the nearest source, or to the nearest target. It outlives edits of its
/// grid.
///
/// Arrays run row by row. Owners and next steps are worked out when first asked for.
///
/// ```
/// use gridway::{Cell, Grid};
///
/// let grid = Grid::from_costs(5, 1, &[1, 1, 1, 5, 1])?;
/// let field = grid.field_to(&[Cell::new(0, 0), Cell::new(4, 0)])?;
/// assert_eq!(field.costs()?, [0.0, 1.0, 2.0, 1.0, 0.0]);
/// assert_eq!(field.owners()?, [0, 0, 0, 1, 1]);
/// assert_eq!(field.route(Cell::new(2, 0))?.goal(), Cell::new(0, 0));
/// # Ok::<(), gridway::Error>(())
/// ```
pub struct Field {
    grid: Grid,
    zones: Option<Arc<Zones>>,
    travel: Travel,
    sources: Vec<Cell>,
    /// One for each source, or none.
    offsets: Vec<f64>,
    limit: f64,
    threads: Option<usize>,
    totals: Storage,
    roots: OnceLock<Roots>,
    links: OnceLock<Buffer<u8>>,
    owners: OnceLock<Buffer<i32>>,
}

/// The sources that own their own cells.
struct Roots {
    numbers: FxHashMap<Cell, usize>,
    largest_offset: f64,
}

impl Field {
    /// Searches from `sources`, of which at least one is open.
    pub(crate) fn flood(
        grid: &Grid,
        zones: Option<Arc<Zones>>,
        travel: Travel,
        sources: Vec<Cell>,
        offsets: &[f64],
        limit: f64,
        effort: Effort,
    ) -> Result<Self> {
        let terrain = Terrain::new(grid, zones);
        let open_part: (Vec<Cell>, Vec<f64>);
        let (open, open_offsets) = if terrain.zones.is_some() {
            let seeds =
                sources.iter().copied().zip(offsets.iter().copied().chain(std::iter::repeat(0.0)));
            open_part = seeds.filter(|&(cell, _)| terrain.is_open(cell)).unzip();
            (&open_part.0[..], &open_part.1[..])
        } else {
            (&sources[..], offsets)
        };
        let flood =
            Flood { travel, offsets: open_offsets, limit, ..Flood::new(&terrain, open, effort) };
        let totals = flood.run(|totals| Storage::keep(totals, terrain.shape, limit, effort))?;
        Ok(Self {
            grid: grid.clone(),
            zones: terrain.zones,
            travel,
            sources,
            offsets: offsets.into(),
            limit,
            threads: effort.threads,
            totals,
            roots: OnceLock::new(),
            links: OnceLock::new(),
            owners: OnceLock::new(),
        })
    }

    /// The grid as it was when the field was made.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The zones of the query's hazards, if it had any.
    pub fn zones(&self) -> Option<&Zones> {
        self.zones.as_deref()
    }

    /// Whether the costs are from the sources or to them.
    pub fn travel(&self) -> Travel {
        self.travel
    }

    /// The sources or targets in the order given, after snapping.
    pub fn sources(&self) -> &[Cell] {
        &self.sources
    }

    /// One cell's cost: infinity where there is no way within the budget, and outside the grid.
    pub fn cost(&self, cell: Cell) -> f64 {
        if self.grid.contains(cell) {
            self.totals.get(self.grid.shape().index(cell))
        } else {
            f64::INFINITY
        }
    }

    /// Every cell's cost, with infinity where there is no way within the budget.
    pub fn costs(&self) -> Result<&[f64]> {
        self.totals.all(self.grid.shape())
    }

    /// The cells that have a cost, row by row, in time that follows the area searched.
    pub fn reached(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.totals.reached(self.grid.shape())
    }

    /// For every cell, the place in [`Field::sources`] of the source that serves it; -1 if none
    /// does.
    pub fn owners(&self) -> Result<&[i32]> {
        get_or_try(&self.owners, || owners::find(self)).map(|owners| &**owners)
    }

    /// For every cell, the step towards its owner; `None` at the owner itself and without one.
    pub fn next_steps(&self) -> Result<impl ExactSizeIterator<Item = Option<Direction>>> {
        Ok(self.links()?.iter().map(|&link| links::direction(link)))
    }

    /// The route between `cell` and its owner, in the direction of travel.
    pub fn route(&self, cell: Cell) -> Result<Route> {
        self.grid.shape().check(cell)?;
        let cost = self.cost(cell);
        if cost.is_infinite() {
            return Err(self.why_not(cell)?);
        }
        let mut points = self.with_tracer(|tracer| -> Result<_> {
            let shape = self.grid.shape();
            let straightest = match self.totals.at_hand() {
                Some(totals) => tracer.trace(cell, |cell| totals[shape.index(cell)]),
                None => tracer.trace(cell, |cell| self.cost(cell)),
            };
            if self.roots().numbers.len() == 1 {
                return Ok(straightest);
            }
            // Keeping the heading may lead to another source that is just as near as the owner.
            let linked = links::follow(self, tracer, cell)?;
            Ok(if linked.last() == straightest.last() { straightest } else { linked })
        })?;
        if self.travel == Travel::From {
            points.reverse();
        }
        Ok(Route::through(points, cost, self.grid.cell_size(), self.grid.moves().diagonal))
    }

    fn why_not(&self, cell: Cell) -> Result<crate::Error> {
        let terrain = self.terrain();
        let (blocked, in_hazard) = match self.travel {
            Travel::From => (Reason::GoalBlocked, Reason::GoalInHazard),
            Travel::To => (Reason::StartBlocked, Reason::StartInHazard),
        };
        if self.grid.is_wall(cell) {
            return Ok(blocked.at(cell));
        }
        if !terrain.is_open(cell) {
            return Ok(in_hazard.at(cell));
        }
        if self.limit.is_finite() && self.was_cut_short(&terrain) {
            return Ok(Reason::OverBudget.into());
        }
        let forbids = self.zones.as_ref().is_some_and(|zones| zones.forbid_any());
        let blocked_by_hazards =
            forbids && self.grid.query().route_cost(&self.sources, &[cell])?.is_some();
        Ok(if blocked_by_hazards { Reason::HazardsBlock } else { Reason::WalledOff }.into())
    }

    /// Whether the budget kept out a source, or a cell next to one that was reached.
    fn was_cut_short(&self, terrain: &Terrain) -> bool {
        let moves = terrain.moves;
        let left_out = |cell| self.cost(cell).is_infinite() && terrain.is_open(cell);
        self.sources.iter().any(|&source| left_out(source))
            || self.reached().any(|(cell, _)| {
                let mut steps = moves.directions().iter();
                steps.any(|&step| {
                    left_out(cell.step(step))
                        && moves.allows(cell, step, |cell| terrain.is_open(cell))
                })
            })
    }

    fn terrain(&self) -> Terrain<'_> {
        Terrain::new(&self.grid, self.zones.clone())
    }

    fn effort(&self) -> Effort<'static> {
        Effort { threads: self.threads, watcher: None }.for_cells(self.grid.shape().cells())
    }

    fn links(&self) -> Result<&[u8]> {
        get_or_try(&self.links, || links::find(self)).map(|links| &**links)
    }

    fn roots(&self) -> &Roots {
        self.roots.get_or_init(|| {
            let mut roots =
                Roots { numbers: FxHashMap::default(), largest_offset: f64::NEG_INFINITY };
            for (number, &source) in self.sources.iter().enumerate() {
                let offset = self.offsets.get(number).copied().unwrap_or(0.0);
                if self.cost(source) == offset {
                    roots.numbers.entry(source).or_insert(number);
                    roots.largest_offset = roots.largest_offset.max(offset);
                }
            }
            roots
        })
    }

    fn with_tracer<T>(&self, trace: impl FnOnce(&Tracer) -> T) -> T {
        let (terrain, roots) = (&self.terrain(), self.roots());
        let is_source = &|cell, _| roots.numbers.contains_key(&cell);
        trace(&Tracer {
            terrain,
            prices: terrain.lenient_prices(self.travel),
            is_source,
            largest_offset: roots.largest_offset,
        })
    }
}

/// The value in `lock`, made by `make` if it is not there yet.
fn get_or_try<T>(lock: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match lock.get() {
        Some(value) => Ok(value),
        None => make().map(|value| lock.get_or_init(|| value)),
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("grid", &self.grid)
            .field("travel", &self.travel)
            .field("sources", &self.sources.len())
            .finish_non_exhaustive()
    }
}
