//! Passes that add the checks of a checked run. Those of unwritten memory are added later, in `llvm/shadow.rs`.

pub mod vector_bounds;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[&vector_bounds::PASS];
