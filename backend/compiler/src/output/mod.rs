//! The last phase: from a module in the LLVM dialect to the views that were asked for, and to the object that runs.
//!
//! The views show the module whole, as a caller would link it. Only afterwards is it made runnable.

mod caller;
mod codegen;
mod compiled;
mod emulation;
mod generator;
mod kernel;
mod routes;
mod signature;
mod views;

pub use compiled::{Compiled, External};
pub use generator::Generator;
