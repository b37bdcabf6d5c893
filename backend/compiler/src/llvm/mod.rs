//! From the LLVM dialect to an object that the runtime can call.
//!
//! `translate` makes LLVM IR, which the views show. [`make_runnable`] then adds what only the playground needs: lines
//! for failed assertions, any `checks`, and the trampoline through which every entry is called. A
//! [`Backend`] optimises the result and generates code, with the `workarounds` that its target needs.

mod asserts;
mod backend;
mod checks;
mod internalize;
mod ir;
mod large_programs;
mod listing;
mod machine;
pub mod probe;
mod qemu_truncation;
mod trampoline;
mod translate;
mod workarounds;

pub use backend::{Backend, workaround_names};
pub use ir::Module;
pub use listing::{assembly_listing, ir_listing};
pub use machine::{Machine, Machines, vector_registers};
pub use trampoline::detect_abi;
pub use translate::translate;

use mlirplay_values::signature::Signature;

use crate::source::SourceText;

/// Adds the symbols that the runtime calls, hides all others, and drops the debug information.
pub fn make_runnable(module: &Module, signature: &Signature, with_checks: bool, source: &SourceText) {
    let entry = module.function(&signature.bufferized.name).expect("its signature was read");
    asserts::report_failures(module, source);
    if with_checks {
        checks::instrument(module, source);
    }
    module.strip_debug_info();
    module.keep_names(false);
    internalize::internalize(module, entry, signature.abi.target);
    trampoline::add(module, entry, signature);
}
