//! Lists of points, lists of queries, and scenarios.

use gridway::{Grid, Metric};
use gridway_io::{Input, Pairs, Points, read_pairs, read_points};

use crate::{WALL, assert_refused, savings};

fn points(text: impl AsRef<[u8]>) -> gridway_io::Result<Points> {
    read_points(Input::from_bytes("a.csv", text.as_ref()))
}

fn pairs(text: impl AsRef<[u8]>) -> gridway_io::Result<Pairs> {
    read_pairs(Input::from_bytes("a", text.as_ref()))
}

#[test]
fn points_read_the_same_as_any_program_saves_them() {
    for text in [
        "1.5,2\n-3,4000\n",
        "1.5 2\n-3   4e3\n",
        "x,y\n1.5,2\n,\n\n-3,4000\n",
        "Y (m)\tX (m)\n2\t1.5\n4000\t-3\n",
        "Clinics\n1.5,2\n-3,4000\n",
        "Clinics, as of 2024;;\n;;\nid;POINT_X;POINT_Y\n7;1,5;2\n8;\u{2212}3;4.000\n",
        "name,northing,easting\n\"North; old,\nand new\",2,1.5\nSouth,4000,-3\n",
        "row,lat,lon,y,x\n1,50,8,2,1.5\n2,51,9,4000,-3\n",
        "clinic_y,clinic_x\n2,1.5\n4000,-3\n",
        "North,1.5,2\nTotal,-3,4000\n",
        "# y,x\n2,1.5\n# the far one\n4000,-3\n",
        "# y points up, x points right\n1.5,2\n-3,4000\n",
        "# y x\n2 1.5\n4000 -3\n",
        "\"x\",\"y\"\n\"1,5\",\"2\"\n\"-3\",\"4000\"\n",
    ] {
        for bytes in savings(text) {
            let list = points(bytes).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            let found: Vec<_> = list.rows.iter().map(|row| (row.point.x, row.point.y)).collect();
            assert_eq!(
                (found, list.in_cells),
                (vec![(1.5, 2.0), (-3.0, 4000.0)], false),
                "{text:?}"
            );
        }
    }
    assert_eq!(points(b"name,x,y\nCaf\xe9,1,2\n").unwrap().rows[0].point.y, 2.0);
    assert_eq!(points("x,y\n").unwrap().rows, []);
}

#[test]
fn further_columns_and_lines_are_kept() {
    let list = points("row,col,Radius (m),metric,penalty,offset\n\n1,2,3,Euclidean,4,-5\n6,7,,\n")
        .unwrap();
    let [full, bare] = list.rows[..] else { panic!("{list:?}") };
    assert!(list.in_cells);
    assert_eq!((full.line, full.point.x, full.point.y), (3, 2.0, 1.0));
    assert_eq!((full.radius, full.penalty, full.offset), (Some(3.0), Some(4.0), Some(-5.0)));
    assert_eq!(full.metric, Some(Metric::Euclidean));
    assert_eq!((bare.line, bare.radius, bare.metric, bare.offset), (4, None, None, None));
}

#[test]
fn no_row_of_points_is_dropped_or_guessed() {
    for (text, parts) in [
        ("1,2x\n3,4\n", ["line 1", "1,2x"]),
        ("1,2\n3,x\n", ["line 2, column 2", "coordinate"]),
        ("1,2\n3\n", ["line 2, column 2", "nothing"]),
        ("1,2\nnan,1\n", ["line 2, column 1", "coordinate"]),
        ("1,2,3\n", ["line 1", "no header"]),
        ("a,1,2\nb,3,4\nTotal,4,6\n", ["line 3", "totals"]),
        ("no list\n", ["line 1", "no list"]),
        ("a,1,2\n# b,3,4\n", ["line 2", "comment or a row"]),
        ("a,b\n1,2\n", ["line 1", "x,y"]),
        ("x,y,x\n1,2,3\n", ["line 1", "columns 1 and 3"]),
        ("x,y\n1,5,2\n", ["line 2", "more than the 2 columns"]),
        ("x,y,name\n1,2,\"open\n3,4,b\n", ["line 2", "never closed"]),
        ("x;y\n1.234;5\n", ["line 2, column 1", "1.234 or 1234"]),
        ("x,y,metric\n1,2,taxi\n", ["line 2", "manhattan"]),
        ("x,y,radius\n1,2,far\n", ["line 2, column 3", "far"]),
    ] {
        assert_refused(points(text), &parts);
    }
}

#[test]
fn a_header_orders_the_columns_of_queries() {
    for text in [
        "1,2,3,4\n",
        "to_x,to_y,from_x,from_y\n3,4,1,2\n",
        "id;Start Y;Start X;goalY;goalX\n9;2;1;4;3\n",
        "x1,x2,y1,y2\n1,3,2,4\n",
    ] {
        let pair = pairs(text).unwrap().rows[0];
        assert_eq!(
            [pair.from.x, pair.from.y, pair.to.x, pair.to.y],
            [1.0, 2.0, 3.0, 4.0],
            "{text:?}"
        );
        assert_eq!(pair.agrees(1.0), None);
    }
    assert_refused(pairs("1,2,3\n"), &["line 1", "from_x,from_y,to_x,to_y"]);
}

#[test]
fn a_scenario_is_checked_to_its_last_digit() {
    let text = "version 1\n0\tmy map.map\t4\t3\t0\t1\t2\t2\t2.41\n0 a 4 3 0 0 1 1 1.41421356\n\
                0 a 4 3 0 0 1 1 0\n0 a 4 3 1 1 1 1 0\n0 a 4 3 0 0 1 1 1.5e+03\n";
    for bytes in savings(text) {
        let scenario = pairs(bytes).unwrap();
        assert!(scenario.in_cells);
        let cases =
            [(2.42, 2.421), (1.414_214_5, 1.414_215), (WALL, 0.0), (0.0, WALL), (1600.0, 1601.0)];
        assert_eq!(scenario.rows.len(), cases.len());
        for (pair, (near, far)) in scenario.rows.iter().zip(cases) {
            assert_eq!(
                (pair.agrees(near), pair.agrees(far)),
                (Some(true), Some(false)),
                "{pair:?}"
            );
        }
        scenario.check_fits(&Grid::from_costs(4, 3, &[1; 12]).unwrap()).unwrap();
        assert_refused(
            scenario.check_fits(&Grid::from_costs(3, 4, &[1; 12]).unwrap()),
            &["4 columns"],
        );
    }
    assert_refused(pairs("version 1\n0 a 4 3 0 0 1 1\n"), &["line 2", "a length"]);
}
