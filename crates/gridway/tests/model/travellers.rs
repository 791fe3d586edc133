//! Clearance and footprints.

use gridway::{Cell, Error, Frame, Grid, Hazard, Metric, Moves, Traveller};

use crate::oracle::random::{self, Costs, Layout};
use crate::oracle::{WALL, at_every_level, for_each_seed};
use crate::zones::check_zones;

pub fn costs_of(grid: &Grid) -> Vec<f64> {
    let mut costs = vec![0.0; grid.width() * grid.height()];
    grid.read_costs(Cell::new(0, 0), &mut costs).unwrap();
    assert_eq!(grid.wall_count(), costs.iter().filter(|&&cost| cost == WALL).count());
    costs
}

#[test]
fn small_travellers_on_any_map() {
    for_each_seed(300, |rng| {
        let mut map = random::map(rng);
        for _ in 0..rng.usize(1..3) {
            map.travellers.push(random::traveller(rng, &map));
        }
        assert!(
            at_every_level(|| costs_of(&map.grid())) == map.world(&[]).costs,
            "{:?}",
            map.travellers
        );
    });
}

#[test]
fn travellers_wider_than_a_word() {
    for_each_seed(8, |rng| {
        let (shape, traveller) = match rng.u8(..3) {
            0 => (
                (300, 12),
                Traveller::Footprint { width: rng.usize(60..140), height: rng.usize(1..4) },
            ),
            1 => (
                (12, 300),
                Traveller::Footprint { width: rng.usize(1..4), height: rng.usize(60..140) },
            ),
            _ => ((150, 140), Traveller::Clearance(62.0 + 5.0 * rng.f64())),
        };
        let mut map = random::map_of(rng, shape, Layout::Open, Costs::Digits);
        for edge in [0, shape.0 * 9 + 7, map.costs.len() - shape.0 * 3 - 2] {
            map.costs[edge] = WALL;
        }
        map.travellers.push(traveller);
        assert!(at_every_level(|| costs_of(&map.grid())) == map.world(&[]).costs, "{traveller:?}");
    });
}

#[test]
fn a_traveller_larger_than_the_map_fits_nowhere() {
    let grid = Grid::from_costs(5, 4, &[1; 20]).unwrap();
    for huge in
        [grid.with_clearance(1e300), grid.with_footprint(usize::MAX, 1), grid.with_footprint(1, 5)]
    {
        assert_eq!(huge.unwrap().wall_count(), 20);
    }
    assert_eq!(grid.with_footprint(5, 4).unwrap().wall_count(), 19);
}

#[test]
fn a_robot_of_sixty_centimetres_needs_a_door_of_sixty_five() {
    // The robot's centre is on a cell's centre, so a door of an even number of cells loses one.
    for (door, fits) in [(11, false), (12, false), (13, true)] {
        let is_wall = |index: usize| index / 40 == 20 && !(14..14 + door).contains(&(index % 40));
        let walls: Vec<_> = (0..1600).map(is_wall).collect();
        let grid = Grid::from_walls(40, 40, &walls).unwrap().with_frame(Frame::new(0.05)).unwrap();
        let route = grid.with_clearance(0.3).unwrap().route(Cell::new(20, 8), Cell::new(20, 32));
        assert_eq!(route.is_ok(), fits);
    }
}

#[test]
fn later_moves_and_frames_hold_for_hazards_and_for_the_original() {
    for_each_seed(60, |rng| {
        let (shape, costs) = (random::shape(rng), random::pick(rng, &Costs::ALL));
        let mut map = random::map_of(rng, shape, Layout::Sparse, costs);
        map.travellers =
            vec![Traveller::Footprint { width: 2, height: 1 }, Traveller::Clearance(1.2)];
        let grid =
            map.grid().with_moves(Moves::EIGHT).unwrap().with_frame(Frame::new(0.25)).unwrap();
        (map.moves, map.cell_size, map.travellers[1]) =
            (Moves::EIGHT, Some(0.25), Traveller::Clearance(0.3));
        let hazard = Hazard::new(random::cells(rng, &map, 3), 1.0).with_metric(Metric::Steps);
        check_zones(rng, &map, &grid, &[hazard]);

        let (original, traveller) = grid.original().unwrap();
        assert_eq!(
            (original.moves(), original.frame(), traveller),
            (grid.moves(), grid.frame(), map.travellers[1])
        );
        assert!(costs_of(&original.with_clearance(0.3).unwrap()) == costs_of(&grid));
        let (ground, _) = original.original().unwrap();
        assert!(costs_of(&ground) == map.costs && ground.original().is_none());
    });
}

#[test]
fn bad_sizes_are_refused() {
    let grid = Grid::from_costs(2, 2, &[1; 4]).unwrap();
    let discs = [-0.1, f64::NAN, WALL].map(|radius| grid.with_clearance(radius));
    for refused in discs.into_iter().chain([grid.with_footprint(0, 1), grid.with_footprint(1, 0)]) {
        assert!(matches!(refused, Err(Error::BadSetting { .. })));
    }
}
