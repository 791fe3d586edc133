//! Lists of points, lists of queries, and scenarios.

#![no_main]

use gridway_io::{Input, read_pairs, read_points};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = || Input::from_bytes("list", bytes);
    let points = read_points(input()).into_iter().flat_map(|list| list.rows).map(|row| row.point);
    let pairs = read_pairs(input()).into_iter().flat_map(|list| list.rows);
    for point in points.chain(pairs.flat_map(|pair| [pair.from, pair.to])) {
        assert!(point.x.is_finite() && point.y.is_finite());
    }
});
