//! Links the user's own caller, once clang has translated it.
//!
//! `binding` finds what each of its names stands for, and has `mlirplay_callers::review` judge the declarations.

mod binding;
mod linker;
mod locations;
mod wrapper_request;

pub use linker::Linker;
