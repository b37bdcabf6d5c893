//! The machines that a program can run on, each described as data.
//!
//! A [`Target`] is only a name. All that the compiler, the workers, the generated callers and the page need to know
//! about it is in its [`Description`], which has a file of its own. Other code reads a field or asks for a
//! [`Capability`], and never tests for a target by name, so a new target is one more description.

#![forbid(unsafe_code)]

mod aarch64;
mod description;
mod riscv64;
mod target;
mod wasm32;
mod x86_64;

pub use description::*;
pub use target::{Target, UnknownTarget};
