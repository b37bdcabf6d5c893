//! Passes that settle what the program is, and how it meets the libraries that it is linked with.

pub mod apply_pdl_patterns;
pub mod export_entry;
pub mod hoist_module;
pub mod mark_readers;
pub mod rename_function;

use super::pass::InternalPass;

pub static ALL: &[&InternalPass] = &[
    &apply_pdl_patterns::PASS,
    &export_entry::PASS,
    &hoist_module::PASS,
    &mark_readers::PASS,
    &rename_function::PASS,
];
