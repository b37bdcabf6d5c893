//! As much of LLVM's C API as the compiler needs.
//!
//! Types live as long as the process. A value is good while its module is, and until it is erased.

macro_rules! llvm {
    ($call:expr) => {
        // SAFETY: every handle is live by this module's rule, strings come with their length or a NUL, and a
        // function that takes one kind of value or type is called only with that kind.
        unsafe { $call }
    };
}

mod branches;
mod builder;
mod handles;
mod linking;
mod module;
mod ty;
mod value;

pub use builder::Builder;
pub use handles::{Module, Type, Value, take_message};
