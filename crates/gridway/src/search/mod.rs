//! The kernels. None imports another; `solver` and `flood` choose among them.

pub(crate) mod flood;
