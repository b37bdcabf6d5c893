//! From the LLVM dialect to an object that the runtime can call.

mod asserts;
mod ir;
mod listing;
mod machine;
mod qemu;
mod seal;
mod shadow;
mod thrift;
mod trampoline;
mod translate;

pub use ir::Module;
pub use listing::{assembly_listing, ir_listing};
pub use machine::{Machine, Machines, Output};
pub use trampoline::detect_abi;
pub use translate::translate;

use std::collections::HashSet;

use mlirplay_model::signature::Signature;

use super::mlir::{Op, Place};
use super::source::Source;

/// What a checked run needs to know about the source.
pub struct Checks {
    /// The loads that the user wrote, as against those that passes made.
    written_loads: HashSet<Place>,
}

impl Checks {
    pub fn of(parsed: Op) -> Self {
        const LOADS: [&str; 5] = ["affine.load", "llvm.load", "memref.load", "tensor.extract", "vector.load"];
        let loads = parsed.descendants().into_iter().filter(|op| LOADS.contains(&op.name()));
        Self { written_loads: loads.filter_map(Op::place).collect() }
    }
}

/// Adds the symbols that the runtime calls, hides all others, and drops the debug information.
pub fn make_runnable(module: &Module, signature: &Signature, checks: Option<&Checks>, source: &Source) {
    let entry = module.function(&signature.bufferized.name).expect("its signature was read");
    asserts::report_failures(module, source);
    if let Some(checks) = checks {
        shadow::instrument(module, checks, source);
    }
    module.strip_debug_info();
    module.keep_names(false);
    seal::seal(module, entry, signature.abi.target);
    trampoline::add(module, entry, signature, checks.is_some());
}
