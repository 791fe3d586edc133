//! The kernels. None imports another; `solver` and `flood` choose among them.

pub(crate) mod flood;
pub(crate) mod jump;

/// How the search for a route ended.
pub(crate) enum Ending {
    /// With the cheapest route's cost, which may be just over the limit.
    Found(f64),
    /// Without a route within the limit, after looking at about `area` cells.
    NoRoute { area: usize },
}
