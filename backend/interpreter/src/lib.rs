//! Runs MLIR as it is written, from each op's documented meaning, to give every run a second opinion.
//!
//! It shares nothing with the compiler but the parser: it links neither MLIR nor LLVM, and gets the module as plain
//! data, in [`ir`]. [`Program::resolve`] turns each op into a closure, with one file of `dialects` for each dialect.
//! [`Program::run`] then calls the entry on a `machine`, within a budget of steps.
//!
//! Every number, a `scalar`, carries what is known about it. One that is undefined names its origin, and the `monitor`
//! ends the run when it reaches a result, the output, a branch or an address. A float has a radius, within which
//! `rounding` lets compiled code differ from it.
//!
//! [`trace`] runs a module that has probes, and tells what each of its lines computed.

#![forbid(unsafe_code)]

mod array;
mod boundary;
mod dialects;
mod float;
mod integer;
pub mod ir;
mod layout;
mod liveness;
mod machine;
mod memory;
mod monitor;
mod observer;
mod program;
mod resolver;
mod rounding;
mod scalar;
mod stop;
pub mod trace;
mod value;

pub use float::Format;
pub use memory::OVERLAP_TEST;
pub use program::{Architecture, BUDGET, Call, Mode, Program, Unfinished};
pub use resolver::Unknown;
pub use stop::{Fault, Stop};
