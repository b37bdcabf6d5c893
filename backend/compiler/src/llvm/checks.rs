//! What a checked run needs to know about the source.

use std::collections::HashSet;

use crate::ir::{Op, SourceLocation};

const LOADS: [&str; 5] = ["affine.load", "llvm.load", "memref.load", "tensor.extract", "vector.load"];

pub struct Checks {
    /// The loads that the user wrote, as against those that passes made.
    pub(super) written_loads: HashSet<SourceLocation>,
}

impl Checks {
    pub fn of(parsed: Op) -> Self {
        let loads = parsed.descendants().into_iter().filter(|op| LOADS.contains(&op.name()));
        Self { written_loads: loads.filter_map(Op::location).collect() }
    }
}
