//! Esri ASCII grids, in and out.

use std::fs;

use gridway::{Cell, Moves, Point, StepCost};
use gridway_io::{Output, Raster, RasterFormat, load};

use crate::{WALL, assert_refused, costs, options, read, savings};

const GRID: &str = "ncols 3\nnrows 2\nxllcorner 1000\nyllcorner 2000.5\ncellsize 10\n\
                    NODATA_value -1\n1 2.5 -1\n4 5 6\n";

#[test]
fn a_grid_reads_the_same_as_any_program_saves_it() {
    let texts = [
        GRID.into(),
        GRID.to_uppercase().replace(' ', " \t "),
        GRID.replace('.', ","),
        GRID.replace("-1\n4 5", "\n-1 4 5\n\n"),
        GRID.replace("cellsize 10", "dx 10\ndy 10"),
        GRID.replace("-1", "nan"),
        GRID.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        GRID.replacen("-1", "-3.4028234663852886e+38", 1).replace("-1", "-3.40282e+038"),
        GRID.replace("xllcorner 1000\nyllcorner 2000", "xllcenter 1005\nyllcenter 2005"),
    ];
    for bytes in texts.iter().flat_map(|text| savings(text)) {
        assert_eq!(costs("a.asc", &bytes, ""), [[1.0, 2.5, WALL], [4.0, 5.0, 6.0]]);
        let grid = read("a.asc", bytes, "").unwrap().grid;
        assert_eq!(grid.to_world(Cell::new(0, 1)), Point { x: 1005.0, y: 2005.5 });
        assert_eq!(grid.moves(), Moves { step_cost: StepCost::Mean, ..Moves::EIGHT });
    }
}

#[test]
fn a_bad_grid_is_refused_at_its_place() {
    for (from, to, message) in [
        ("4 5 6", "4 5", "line 8"),
        ("4 5 6\n", "", "ends after 3 values"),
        ("4 5 6", "4 5 6\n7 8 9", "line 9"),
        ("4 5 6", "4 x 6", "line 8, column 2"),
        ("4 5 6", "4 0 6", "--zero wall"),
        ("ncols 3\nnrows 2", "ncols 2\nnrows 3", "stand in 3 columns"),
        ("nrows 2", "nrows 500000000", "too short"),
        ("nrows 2", "nrows 1e30", "from 1 to 2000000000"),
        ("cellsize 10", "dx 10\ndy 20", "square"),
        ("cellsize 10", "cellsize 0", "cell size"),
        ("cellsize 10\n", "", "lacks cellsize"),
        ("cellsize 10", "cellsize 10\ncellsize 20", "twice"),
    ] {
        assert_refused(read("a.asc", GRID.replace(from, to), ""), &[message]);
    }
}

#[test]
fn degrees_are_refused_unless_planar() {
    let small = GRID.replace("1000", "-179").replace("2000", "45").replace("size 10", "size 0.1");
    assert_refused(read("a.asc", &small, ""), &["degrees", "--planar"]);
    assert_eq!(read("a.asc", &small, "planar").unwrap().grid.cell_size(), 0.1);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.asc");
    fs::write(&path, GRID).unwrap();
    for projection in ["GEOGCS[\"WGS 84\"]", "Projection    GEOGRAPHIC\n"] {
        fs::write(path.with_extension("prj"), projection).unwrap();
        assert_refused(load(&path, &options("")), &["degrees"]);
    }
}

#[test]
fn an_output_keeps_the_georeference_and_the_projection() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let header = "ncols 3\nnrows 1\nxllcenter 616786.15983008\nyllcenter 0.1\ncellsize 0.5\nNODATA_value -9999\n";
    let projection = "PROJCS[\"UTM\",GEOGCS[\"WGS 84\"]]";
    fs::write(path("in.asc"), format!("{header}1 5 -9999\n")).unwrap();
    fs::write(path("in.prj"), projection).unwrap();

    let map = load(path("in.asc"), &options("")).unwrap();
    let field = map.grid.field_from(&[Cell::new(0, 0)]).unwrap();
    for (raster, cells) in
        [(Raster::costs(&field), "0 1.5 -9999\n"), (Raster::owners(&field), "0 0 -9999\n")]
    {
        let mut output = Output::create(path("out.asc")).unwrap();
        raster
            .unwrap()
            .georeference(map.georeference())
            .write_to(RasterFormat::Asc, &mut output)
            .unwrap();
        output.commit().unwrap();
        assert_eq!(fs::read_to_string(path("out.asc")).unwrap(), format!("{header}{cells}"));
        assert_eq!(fs::read_to_string(path("out.prj")).unwrap(), projection);
    }
}
