//! Endpoints that move to the nearest usable cell.

use gridway::{Cell, Error, Grid};

use crate::oracle::random::{self, Costs, Layout};
use crate::oracle::{WALL, World, at_every_level, at_most, for_each_seed};

pub fn square_between(a: Cell, b: Cell) -> usize {
    a.x.abs_diff(b.x).pow(2) + a.y.abs_diff(b.y).pow(2)
}

fn snapped(world: &World, cells: &[Cell], radius: f64) -> Vec<Cell> {
    let open: Vec<_> = world.cells().filter(|&cell| world.is_open(cell)).collect();
    let snap = |&cell: &Cell| {
        let nearest = open.iter().copied().min_by_key(|&open| square_between(open, cell));
        let distance = |open| (square_between(open, cell) as f64).sqrt() * world.cell_size;
        nearest.filter(|&open| at_most(distance(open), radius)).unwrap_or(cell)
    };
    cells.iter().map(snap).collect()
}

#[test]
fn a_route_runs_between_the_snapped_ends() {
    for_each_seed(300, |rng| {
        let map = random::map_with_travellers(rng);
        let hazards = random::hazards(rng, &map);
        let (grid, world) = (map.grid(), map.world(&hazards));
        let radius = random::pick(rng, &[0.0, 1.0, 2f64.sqrt(), 2.5, 6.0, WALL]) * world.cell_size;
        let (starts, goals) = (random::cells(rng, &map, 1), random::cells(rng, &map, 2));
        let found = grid.query().avoid(&hazards).snap(radius).route(&starts, &goals);
        let (starts, goals) = (snapped(&world, &starts, radius), snapped(&world, &goals, radius));
        map.check_route(&found, &hazards, &starts, &goals, None);
    });
}

#[test]
fn sources_deep_in_a_wall_find_the_nearest_opening() {
    for_each_seed(100, |rng| {
        let shape = (rng.usize(1..300), rng.usize(1..200));
        let mut map = random::map_of(rng, shape, Layout::Open, Costs::One);
        map.costs.fill(WALL);
        for _ in 0..random::pick(rng, &[1, 5, 300]) {
            map.costs[rng.usize(..shape.0 * shape.1)] = 1.0;
        }
        let count = random::pick(rng, &[1, 4, 200]);
        let (grid, sources) = (map.grid(), random::cells(rng, &map, count));
        let found = at_every_level(|| {
            grid.query().snap(WALL).field_from(&sources).unwrap().sources().to_vec()
        });
        assert_eq!(found, snapped(&map.ground(), &sources, WALL));
    });
}

#[test]
fn a_bad_radius_is_refused() {
    let (grid, cell) = (Grid::from_costs(1, 1, &[1]).unwrap(), [Cell::new(0, 0)]);
    for radius in [-1.0, f64::NAN] {
        assert!(matches!(
            grid.query().snap(radius).route(&cell, &cell),
            Err(Error::BadSetting { .. })
        ));
    }
}
