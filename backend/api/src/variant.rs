//! The unit of a run.

use mlirplay_targets::Target;

use crate::options::Options;

/// One way to take a request's program towards a result. A run is a list of variants, which run side by side, and an
/// event names its variant by its position in that list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub target: Target,
    /// The pipeline is one of them.
    pub options: Options,
    pub last_phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Everything up to linked code, and the views of it. None of the program runs.
    Compile,
    Call,
}
