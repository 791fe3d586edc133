//! Fields on maps that are hard for tiles, beside a plain heap Dijkstra, on one thread.
//!
//! `cargo bench --bench hard_shapes [SHAPE…]`

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use gridway::{Cell, Grid};

const WALL: f64 = f64::INFINITY;
const SIDES: [usize; 2] = [512, 4096];
const SHAPES: [&str; 10] = [
    "spiral",
    "serpentine",
    "upright serpentine",
    "wide serpentine",
    "comb",
    "strip",
    "winding channel",
    "branching channels",
    "12 orders of magnitude",
    "every cell a source",
];

struct Map {
    width: usize,
    costs: Vec<f64>,
    sources: Vec<Cell>,
}

fn make(shape: &str, side: usize) -> Map {
    let mut random = fastrand::Rng::with_seed(1);
    let in_maze = if shape == "branching channels" { maze(side, &mut random) } else { Vec::new() };
    let snake = |x: usize, y: usize, pitch: usize| {
        y % pitch < pitch - 1 || x == [side - 1, 0][y / pitch % 2]
    };
    let open_if = |open: bool| if open { 1.0 } else { WALL };
    let cost = |index: usize| {
        let (x, y) = (index % side, index / side);
        match shape {
            "spiral" => open_if(on_spiral(x, y, side)),
            "serpentine" => open_if(snake(x, y, 2)),
            "upright serpentine" => open_if(snake(y, x, 2)),
            "wide serpentine" => open_if(snake(x, y, 3)),
            "comb" => open_if(x % 2 == 0 || y == 0),
            "winding channel" => open_if(snake(x, y, 2)).min(1e9),
            "branching channels" => open_if(in_maze[index]).min(1e9),
            "12 orders of magnitude" => 10f64.powf(12.0 * random.f64() - 6.0),
            _ => random.u8(1..=9).into(),
        }
    };
    let sources = if shape == "every cell a source" { side * side } else { 1 };
    Map {
        width: if shape == "strip" { 1 } else { side },
        costs: (0..side * side).map(cost).collect(),
        sources: (0..sources).map(|index| Cell::new(index % side, index / side)).collect(),
    }
}

/// Every other ring is open, but for one cell that turns it into the next.
fn on_spiral(x: usize, y: usize, side: usize) -> bool {
    let ring = x.min(y).min(side - 1 - x).min(side - 1 - y);
    ring.is_multiple_of(2) != (x == ring && y == ring + 1)
}

/// The cells of a maze dug by a random depth-first walk.
fn maze(side: usize, random: &mut fastrand::Rng) -> Vec<bool> {
    let (mut dug, mut trail) = (vec![false; side * side], vec![0]);
    dug[0] = true;
    while let Some(&here) = trail.last() {
        let (x, y) = (here % side, here / side);
        let around = [(x + 2, y), (x.wrapping_sub(2), y), (x, y + 2), (x, y.wrapping_sub(2))];
        let inside = around.into_iter().filter(|&(x, y)| x < side && y < side);
        let fresh: Vec<_> = inside.map(|(x, y)| y * side + x).filter(|&next| !dug[next]).collect();
        if let Some(next) = random.choice(fresh) {
            (dug[next], dug[(here + next) / 2]) = (true, true);
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    dug
}

fn heap_dijkstra(Map { width, costs, sources }: &Map) -> Vec<f64> {
    let (mut totals, mut heap) = (vec![f64::INFINITY; costs.len()], BinaryHeap::new());
    for index in sources.iter().map(|source| source.y * width + source.x) {
        totals[index] = 0.0;
        heap.push(Reverse((0, index)));
    }
    while let Some(Reverse((bits, index))) = heap.pop() {
        let (total, x) = (f64::from_bits(bits), index % width);
        if total > totals[index] {
            continue;
        }
        let (west, east) = ((x > 0).then(|| index - 1), (x + 1 < *width).then_some(index + 1));
        let (north, south) =
            (index.checked_sub(*width), Some(index + width).filter(|&next| next < costs.len()));
        for next in [west, east, north, south].into_iter().flatten() {
            if total + costs[next] < totals[next] {
                totals[next] = total + costs[next];
                heap.push(Reverse((totals[next].to_bits(), next)));
            }
        }
    }
    totals
}

/// The least time of at least two runs, and a result.
fn best_of<T>(work: impl Fn() -> T) -> (f64, T) {
    let (began, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let started = Instant::now();
        let result = work();
        (best, runs) = (best.min(started.elapsed().as_secs_f64()), runs + 1);
        if runs >= 2 && began.elapsed() > Duration::from_millis(200) {
            return (best, result);
        }
    }
}

fn main() -> gridway::Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| Shape | 512²: heap, gridway (ns a cell) | 4096² | Growth of the time a cell |");
    println!("| --- | --- | --- | --- |");
    for shape in SHAPES
        .into_iter()
        .filter(|shape| wanted.is_empty() || wanted.iter().any(|word| shape.contains(word)))
    {
        print!("| {shape} |");
        let mut per_cell = Vec::new();
        for side in SIDES {
            let map = make(shape, side);
            let (heap, expected) = best_of(|| heap_dijkstra(&map));
            let (ours, field) = best_of(|| {
                let grid = Grid::from_costs(map.width, map.costs.len() / map.width, &map.costs)?;
                grid.query().threads(1).field_from(&map.sources)
            });
            assert!(field?.costs()? == expected, "the fields differ");
            let [heap, ours] = [heap, ours].map(|seconds| seconds * 1e9 / map.costs.len() as f64);
            print!(" {heap:.1}, {ours:.1} ({:.1}×) |", heap / ours);
            per_cell.push(ours);
        }
        println!(" {:.2}× |", per_cell[1] / per_cell[0]);
    }
    Ok(())
}
