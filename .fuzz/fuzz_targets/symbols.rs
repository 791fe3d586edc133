//! Text maps, Moving AI maps, legends, and the choice of a format.

#![no_main]

use gridway_io::{Format, Legend};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Some(Format::Text), Some(Format::MovingAi), None] {
        // The choice may fall on ROS, which must find no picture to open.
        if format.is_some() || !bytes.iter().any(|byte| b"/\\".contains(byte)) {
            gridway_fuzz::load("no such folder/map", format, bytes);
        }
    }
    let _ = String::from_utf8_lossy(bytes).parse::<Legend>();
});
