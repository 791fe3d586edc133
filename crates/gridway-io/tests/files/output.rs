//! Writing fields, and files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use gridway::{Cell, Field, Frame, Grid, Travel};
use gridway_io::{Cause, Output, Raster, RasterFormat, save};

use crate::{WALL, assert_refused, costs};

fn written(raster: gridway::Result<Raster>, format: RasterFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    raster.unwrap().write(format, &mut bytes).unwrap();
    bytes
}

fn rough_field() -> Field {
    let mut random = fastrand::Rng::with_seed(2);
    let mut cost =
        |index| if index % 7 == 3 { WALL } else { 10f64.powf(random.f64() * 24.0 - 12.0) };
    let costs: Vec<f64> = (0..300 * 250).map(&mut cost).collect();
    Grid::from_costs(300, 250, &costs).unwrap().field_from(&[Cell::new(0, 0)]).unwrap()
}

fn names_in(folder: &Path) -> Vec<std::ffi::OsString> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn every_format_reads_back_exactly() {
    let field = rough_field();
    for name in ["a.csv", "a.tsv", "a.npy", "a.asc"] {
        let bytes = written(Raster::costs(&field), RasterFormat::of(name).unwrap());
        let found = costs(name, bytes, "zero=free");
        assert!(found.len() == 250 && found.concat() == field.costs().unwrap(), "{name}");
    }
}

#[test]
fn owners_are_whole_numbers() {
    let grid = Grid::from_costs(3, 1, &[1.0, WALL, 1.0]).unwrap();
    let field = grid.field_from(&[Cell::new(2, 0), Cell::new(0, 0)]).unwrap();
    assert_eq!(written(Raster::owners(&field), RasterFormat::Csv), b"1,-1,0\n");
    let npy = written(Raster::owners(&field), RasterFormat::Npy);
    assert!(String::from_utf8_lossy(&npy).contains("i4', 'fortran_order': False, 'shape': (1, 3)"));
    assert_eq!(npy[128..], [1, -1, 0].map(i32::to_ne_bytes).concat());
}

#[test]
fn an_esri_grid_loses_no_cost_and_no_turn() {
    let (grid, source) = (Grid::from_costs(2, 1, &[1.0, WALL]).unwrap(), [Cell::new(0, 0)]);
    let field = grid.query().field(Travel::From, &source, Some(&[-9999.0])).unwrap();
    assert!(
        written(Raster::costs(&field), RasterFormat::Asc)
            .ends_with(b"value -19998\n-9999 -19998\n")
    );
    let turned = grid.with_frame(Frame { yaw: 1.0, ..Frame::default() }).unwrap();
    let field = turned.field_from(&source).unwrap();
    assert_refused(
        Raster::costs(&field).unwrap().write(RasterFormat::Asc, io::sink()),
        &["turned"],
    );
}

#[test]
fn the_old_file_survives_a_failure_or_an_interruption() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    save(&path, |out| out.write_all(b"old")).unwrap();

    let full =
        save(&path, |out| out.write_all(&[0; 1 << 20]).and(Err(io::ErrorKind::StorageFull.into())));
    assert!(
        matches!(full.unwrap_err().cause(), Cause::Io(error) if error.kind() == io::ErrorKind::StorageFull)
    );

    let (field, mut output) = (rough_field(), Output::create(&path).unwrap());
    let raster = Raster::costs(&field).unwrap().watched(&|_| ControlFlow::Break(()));
    assert_refused(raster.write_to(RasterFormat::Csv, &mut output), &["out.csv", "interrupted"]);
    drop(output);

    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names_in(folder.path()), ["out.csv"]);
}

#[test]
fn an_unwritable_path_fails_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for path in
        [folder.path().join("lost/out.csv"), folder.path().join("lost/"), folder.path().into()]
    {
        let error = Output::create(&path).unwrap_err();
        assert!(matches!(error.cause(), Cause::Io(_)) && error.file() == Some(&path), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    save(&link, |out| out.write_all(b"first")).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    save(&link, |out| out.write_all(b"next")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), b"next");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_stream_is_written_in_place() {
    use std::os::fd::AsRawFd;

    let mut stream = tempfile::NamedTempFile::new().unwrap();
    stream.write_all(b"before, ").unwrap();
    save(format!("/dev/fd/{}", stream.as_raw_fd()), |out| out.write_all(b"after")).unwrap();
    assert_eq!(fs::read(stream.path()).unwrap(), b"before, after");
}
