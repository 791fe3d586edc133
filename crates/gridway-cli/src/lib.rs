//! The `gridway` command: arguments to a query, and its answer to output.

use std::ffi::OsString;

/// Runs the command and returns its exit code. The first of `args` is the program's name.
pub fn run(_args: impl IntoIterator<Item = OsString>) -> u8 {
    2
}
