//! A ROS map's YAML, beside a picture that holds every grey.

#![no_main]

use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().expect("a temporary folder");
    let picture: Vec<u8> = b"P5 16 16 255\n".iter().copied().chain(0..=255).collect();
    std::fs::write(folder.path().join("map.pgm"), picture).expect("room for a picture");
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Without slashes and escapes, no name leads out of the folder.
    if !bytes.iter().any(|byte| b"/\\".contains(byte)) {
        gridway_fuzz::load(FOLDER.path().join("map.yaml"), Some(gridway_io::Format::Ros), bytes);
    }
});
