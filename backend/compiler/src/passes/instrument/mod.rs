//! Passes that add checks to a program which the interpreter could not finish. `llvm/checks.rs` adds the rest.
//!
//! The code with checks is a second compilation, so no view shows these passes.

pub mod accesses;
mod scan;
pub mod structured_ops;
pub mod vector_bounds;
