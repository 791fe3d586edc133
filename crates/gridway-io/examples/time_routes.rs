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

use gridway::{Cell, Moves, Point, Query};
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
    // Setting the moves gives a grid that remembers nothing of earlier routes.
    let first = work.time(|| Ok(work.routes(grid.clone().with_moves(moves)?.query())))?;
    println!("first {first:e}");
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

/// The queries and their answers.
struct Work {
    pairs: Vec<(Cell, Cell)>,
    costs: Vec<f64>,
    all_cores: bool,
}

impl Work {
    fn report(&self, prefix: &str, query: Query) -> Result<()> {
        println!("{prefix}route {:e}", self.time(|| Ok(self.routes(query)))?);
        let each = self.time(|| query.threads(1).route_costs(&self.pairs))?;
        println!("{prefix}cost {each:e}");
        if self.all_cores {
            // Long enough that waking a thread does not count.
            let pairs = self.pairs.repeat((0.02 / each / self.pairs.len() as f64).ceil() as usize);
            let time = |threads| self.time(|| query.threads(threads).route_costs(&pairs));
            // A new thread may share its parent's core for a while before the system moves it.
            time(2)?;
            println!("{prefix}two_cores {}", time(1)? / time(2)?);
        }
        Ok(())
    }

    /// Asks for whole routes, one call each, and gives their lengths.
    fn routes(&self, query: Query) -> Vec<f64> {
        let routes = self.pairs.iter().map(|&(from, to)| query.threads(1).route(&[from], &[to]));
        routes.map(|route| route.map_or(f64::INFINITY, |route| route.length())).collect()
    }

    /// The seconds an answer in the best of at least two passes, each of which is checked.
    fn time(&self, pass: impl Fn() -> gridway::Result<Vec<f64>>) -> Result<f64> {
        let (began, mut times) = (Instant::now(), Vec::new());
        while times.len() < 2 || began.elapsed() < PATIENCE {
            let started = Instant::now();
            let answers = pass()?;
            times.push(started.elapsed().as_secs_f64() / answers.len() as f64);
            for (&found, &cost) in answers.iter().zip(self.costs.iter().cycle()) {
                if found != cost && (found - cost).abs() > 1e-6 {
                    return Err(format!("found {found} where {cost} was found before").into());
                }
            }
        }
        Ok(times.into_iter().fold(f64::INFINITY, f64::min))
    }
}
