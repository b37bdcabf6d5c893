//! Floats of every format, as bit patterns: how they are encoded, and their correctly rounded arithmetic.

mod arithmetic;
mod format;
mod printing;
#[cfg(test)]
mod tests;
mod wide_functions;

pub(crate) use arithmetic::Arithmetic;
pub use format::Format;
pub(crate) use format::{Decoded, F64, Rounding};
pub(crate) use printing::percent_g;
pub(crate) use wide_functions::wide_function;
