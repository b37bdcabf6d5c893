//! From the LLVM dialect to an object that the runtime can call.
//!
//! `translate` makes LLVM IR, which the views show. [`make_runnable`] then adds what only the playground needs: lines
//! for failed assertions, any `checks`, and the trampoline through which every entry is called. A
//! [`Backend`] optimises the result and generates code, with the `workarounds` that its target needs.
//!
//! With the user's own caller there is no trampoline: `program` joins the two modules instead.

mod asserts;
mod backend;
mod checks;
mod internalize;
mod ir;
mod large_programs;
mod listing;
mod machine;
pub mod probe;
pub mod program;
mod qemu_truncation;
mod shim;
mod trampoline;
mod translate;
mod watch;
mod workarounds;
pub mod wrapper_types;

pub use backend::{Backend, workaround_names};
pub use ir::{Module, Value};
pub use listing::{assembly_listing, ir_listing};
pub use machine::{Machine, Machines, vector_registers};
pub use shim::Shim;
pub use trampoline::detect_abi;
pub use translate::translate;

use mlirplay_protocol::compile::{FINI_SYMBOL, INIT_SYMBOL};
use mlirplay_values::signature::Signature;

use crate::source::SourceText;

/// Adds the symbols that the runtime calls, hides all others, and drops the debug information.
pub fn make_runnable(module: &Module, signature: &Signature, with_checks: bool, source: &SourceText) {
    let entry = module.function(&signature.bufferized.name).expect("its signature was read");
    add_checks(module, with_checks, source);
    let names = internalize::Names { prefix: "user.", init: INIT_SYMBOL, fini: FINI_SYMBOL };
    internalize::internalize(module, &[entry], &names, signature.abi.target);
    trampoline::add(module, entry, signature);
}

/// Gives failed assertions their lines and adds any checks, after which the debug information is of no more use.
pub fn add_checks(module: &Module, with_checks: bool, source: &SourceText) {
    asserts::report_failures(module, source);
    if with_checks {
        checks::instrument(module, source);
    }
    module.strip_debug_info();
    module.keep_names(false);
}
