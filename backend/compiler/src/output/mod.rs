//! The last phase: from a module in the LLVM dialect to the views that were asked for, and to the object that runs.
//!
//! The views show the module whole, as a caller would link it. Only afterwards is it made runnable.

mod codegen;
mod emulation;
mod generator;
mod kernel;
mod routes;
mod views;

pub use codegen::Compiled;
pub use generator::Generator;
