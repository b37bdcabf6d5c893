//! Explains a call to people who want to make it themselves.
//!
//! [`convention`] spells a signature at every level of the lowering, [`memory`] draws the bytes of a call that has
//! returned and says who owns them, and [`write`] makes whole programs in C, Rust and Python that repeat the call,
//! print its results and free what it returned. [`review`] reads a caller of the user's own, for the compiler.
//!
//! A user's names reach such a program only as escaped strings, cleaned comments or plain identifiers, and never
//! reach a command.

#![forbid(unsafe_code)]

mod build;
mod c;
mod call;
mod data;
mod explain;
mod form;
mod interface;
mod packages;
mod python;
pub mod review;
mod runtime;
mod rust;
mod text;

pub use call::Invocation;
pub use explain::{FinishedCall, convention, explain_misuse, memory, recorded_calls};

use mlirplay_api::convention::Caller;
use mlirplay_targets::Runner;

use call::Call;

/// The callers for the call's target, or why there are none.
pub fn write(invocation: &Invocation) -> Result<Vec<Caller>, String> {
    let writers: &[fn(&Call) -> Caller] = match invocation.signature.abi.target.runner {
        Runner::Jit => &[c::write, rust::write, python::write],
        // Rust's and Python's callers load the kernel into a process of the host.
        Runner::Qemu(_) => &[c::write],
        Runner::Wasmtime => return Ok(Vec::new()),
    };
    interface::obstacle(invocation.signature).map_or(Ok(()), Err)?;
    let mut signature = invocation.signature.clone();
    signature.bufferized.name.clone_from(&invocation.kernel.entry);
    let call = Call::new(invocation, &signature)?;
    Ok(writers.iter().map(|write| write(&call)).collect())
}
