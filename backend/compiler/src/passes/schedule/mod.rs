//! Passes that decide where buffers begin and end. None changes a result.

pub mod free_temporaries;
pub mod tensor_chains;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[&free_temporaries::PASS, &tensor_chains::PASS];
