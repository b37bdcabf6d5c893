//! Takes MLIR text to an object for one target. MLIR and LLVM abort on ordinary mistakes and can be made to open
//! files, so outside its own tests this library runs only in a confined worker.
//!
//! A job goes through these modules in turn:
//!
//! | Module | Job |
//! | --- | --- |
//! | `input` | Parses and verifies the text, with `hints` for what MLIR refuses, and the `converter` for dialects that it lacks |
//! | `entry` | Finds the function to call, and its types |
//! | `plan` | Lowers the module to the LLVM dialect, by the user's pipeline or by rules, with the help of `passes` |
//! | `output` | Makes the views and the object, with the help of `llvm`. It links the user's own caller too, if the job has one. |
//!
//! In another worker, `reference` hands the same source, or stages of its lowering, to `mlirplay-interpreter`.
//!
//! Progress, warnings and views are reported as they happen, so that they survive an abort. What ends a job is returned
//! as a [`Failure`]. `unsafe` stays in [`ir`] and `llvm`, which wrap the two C APIs and `cpp/`.

mod compiler;
mod converter;
mod entry;
mod environment;
mod failure;
mod hints;
mod input;
pub mod ir;
mod llvm;
mod output;
mod passes;
mod plan;
mod reference;
mod report;
mod source;
#[cfg(test)]
mod testing;
mod warm_up;

pub use compiler::Compiler;
pub use environment::Environment;
pub use failure::Failure;
pub use output::{Compiled, External};
