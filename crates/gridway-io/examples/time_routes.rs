//! Times routes on a Moving AI map and its scenario. `benchmarks/routes.py` runs this.
//!
//! ```text
//! cargo run --release -p gridway-io --example time_routes -- MAP 4|8 ROWS [prepare] [cores]
//! ```
//!
//! It takes `ROWS` evenly spaced rows of `MAP.scen`, and prints a name and a number on each line.
//! Times are seconds a query on one thread, the best of several passes over the rows.

use std::error::Error;
use std::time::{Duration, Instant};

use gridway::{Cell, Grid, Moves, Point, Query};
use gridway_io::{Input, LoadOptions, Pair, load, read_pairs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Passes are repeated for this long.
const PATIENCE: Duration = Duration::from_millis(100);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [map, neighbours, count, extras @ ..] = &arguments[..] else {
        return Err("usage: time_routes MAP 4|8 ROWS [prepare] [cores]".into());
    };
    let wants = |extra| extras.iter().any(|word| word == extra);
    let moves = Moves { neighbours: neighbours.parse()?, ..Moves::EIGHT };
    let grid = load(map, &LoadOptions::default())?.grid.with_moves(moves)?;
    let rows = read_pairs(Input::open(format!("{map}.scen"))?)?.rows;
    let count = rows.len().min(count.parse()?);
    let rows: Vec<Pair> = (0..count).map(|place| rows[place * rows.len() / count]).collect();
    let cell = |point: Point| Cell::new(point.x as usize, point.y as usize);
    let pairs: Vec<_> = rows.iter().map(|row| (cell(row.from), cell(row.to))).collect();

    let costs = grid.query().threads(1).route_costs(&pairs)?;
    let is_wrong = |(row, cost): &(&Pair, &f64)| row.agrees(**cost) != Some(true);
    if let Some((row, cost)) =
        rows.iter().zip(&costs).find(is_wrong).filter(|_| moves == Moves::EIGHT)
    {
        return Err(format!("{map}.scen, line {}: found {cost}", row.line).into());
    }
    println!("sum {}", costs.iter().filter(|cost| cost.is_finite()).sum::<f64>());

    let work = Work { pairs, costs, all_cores: wants("cores") };
    let first = best_time(|| work.routes(forgetful(&grid)?.query()))?;
    println!("first {:e}", first / count as f64);
    work.report("", grid.query())?;
    if wants("prepare") {
        let began = Instant::now();
        let prepared = grid.query().threads(1).prepare()?;
        println!("preparing {:e}", began.elapsed().as_secs_f64());
        println!("bytes {}", prepared.index_bytes());
        work.report("prepared_", prepared.query())?;
    }
    Ok(())
}

/// The same grid, with nothing remembered from earlier routes.
fn forgetful(grid: &Grid) -> Result<Grid> {
    Ok(grid.clone().with_moves(grid.moves())?)
}

/// The queries and their answers.
struct Work {
    pairs: Vec<(Cell, Cell)>,
    costs: Vec<f64>,
    all_cores: bool,
}

impl Work {
    fn report(&self, prefix: &str, query: Query) -> Result<()> {
        let count = self.pairs.len() as f64;
        println!("{prefix}route {:e}", best_time(|| self.routes(query))? / count);
        println!(
            "{prefix}cost {:e}",
            best_time(|| self.batch(query.threads(1), &self.pairs))? / count
        );
        if self.all_cores {
            // Long enough that starting a thread does not count.
            let once = best_time(|| self.batch(query.threads(1), &self.pairs))?;
            let pairs = self.pairs.repeat((0.02 / once).ceil() as usize);
            let time = |threads| best_time(|| self.batch(query.threads(threads), &pairs));
            println!("{prefix}two_cores {}", time(1)? / time(2)?);
        }
        Ok(())
    }

    /// Asks for whole routes, one call each.
    fn routes(&self, query: Query) -> Result<()> {
        self.check(self.pairs.iter().map(|&(start, goal)| {
            query.threads(1).route(&[start], &[goal]).map_or(f64::INFINITY, |route| route.length())
        }))
    }

    /// Asks for costs only, in one call.
    fn batch(&self, query: Query, pairs: &[(Cell, Cell)]) -> Result<()> {
        self.check(query.route_costs(pairs)?.into_iter())
    }

    fn check(&self, found: impl Iterator<Item = f64>) -> Result<()> {
        let differs = |&(found, &cost): &(f64, &f64)| found != cost && (found - cost).abs() > 1e-6;
        match found.zip(self.costs.iter().cycle()).find(differs) {
            Some((found, cost)) => {
                Err(format!("found {found} where {cost} was found before").into())
            }
            None => Ok(()),
        }
    }
}

/// The least time in seconds of at least two calls.
fn best_time(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 2 || began.elapsed() < PATIENCE {
        let started = Instant::now();
        work()?;
        times.push(started.elapsed().as_secs_f64());
    }
    Ok(times.into_iter().fold(f64::INFINITY, f64::min))
}
