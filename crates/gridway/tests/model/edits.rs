//! Edits: the next query sees them, and earlier results do not.

use gridway::{Cell, Error, Grid, Rect};

use crate::fields::Case;
use crate::oracle::random::{self, Costs};
use crate::oracle::{WALL, for_each_seed};
use crate::travellers::costs_of;

#[test]
fn queries_follow_edits_while_fields_and_clones_keep_the_past() {
    for_each_seed(120, |rng| {
        let mut map = random::map_with_travellers(rng);
        let (mut grid, mut past) = (map.grid(), Vec::new());
        for _ in 0..6 {
            if rng.u8(..3) == 0 {
                let case = Case::new(rng, &map);
                past.push((case.ask(&grid, 1), case, grid.clone(), map.world(&[]).costs));
            }
            let (corner, side) = (random::cell(rng, &map), random::pick(rng, &[1, 1, 3, 40]));
            let area = Rect {
                x: corner.x..map.width.min(corner.x + rng.usize(1..=side)),
                y: corner.y..map.height.min(corner.y + rng.usize(1..=side)),
            };
            let other = random::pick(rng, &Costs::ALL).draw(rng, 1)[0];
            let costs = [(); 2].map(|()| random::pick(rng, &[WALL, WALL, 1.0, 1.0, other]));
            let cost = |cell: Cell| costs[(cell.x + cell.y / 2) % 2];
            grid.edit(area.clone(), cost).unwrap();
            area.cells().for_each(|cell| map.costs[cell.y * map.width + cell.x] = cost(cell));

            let (world, hazards) = (map.world(&[]), random::hazards(rng, &map));
            assert!(costs_of(&grid) == world.costs, "after an edit of {area:?}");
            let (starts, goals) =
                (random::ends(rng, &map, &world), random::ends(rng, &map, &world));
            let route = grid.query().avoid(&hazards).route(&starts, &goals);
            map.check_route(&route, &hazards, &starts, &goals, None);
        }
        let case = Case::new(rng, &map);
        past.push((case.ask(&grid, 1), case, grid, map.world(&[]).costs));
        for (field, case, clone, costs) in past {
            case.check(rng, field);
            assert!(costs_of(&clone) == costs);
        }
    });
}

#[test]
fn a_refused_edit_changes_nothing() {
    let plain = Grid::from_costs(3, 1, &[1, 2, 3]).unwrap();
    for mut grid in [plain.with_footprint(1, 1).unwrap(), plain] {
        let all = Rect { x: 0..3, y: 0..1 };
        let refusal = grid.edit(all, |cell| [9.0, 9.0, -1.0][cell.x]);
        assert_eq!(refusal, Err(Error::BadCost { cell: Cell::new(2, 0), value: -1.0 }));
        assert_eq!(grid.set(Cell::new(0, 0), 0.0), Err(Error::ZeroCost { cell: Cell::new(0, 0) }));
        assert!(matches!(grid.set(Cell::new(3, 0), 1.0), Err(Error::OutsideGrid { .. })));
        assert_eq!(costs_of(&grid), [1.0, 2.0, 3.0]);
    }
}
