//! Loops over bytes in the widest vectors that the processor has.

/// Compiles an expression once for each instruction set, and runs the best. What it calls gains
/// only if it is inlined.
macro_rules! vectorised {
    ($body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $body)
    };
}
pub(crate) use vectorised;
