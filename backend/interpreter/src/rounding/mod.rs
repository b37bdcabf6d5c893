//! Operations on floats that also bound how far compiled code may stray from their result.
//!
//! An operation that IEEE 754 fixes, on exact operands, has one right answer and a radius of 0. The radius grows only
//! where MLIR leaves a choice: the last digits of a library function, the order of a reduction, a fused product, and
//! whatever `fastmath` allows. From there it is carried through every later operation, as in ball arithmetic.

mod arithmetic;
mod ball;
mod choice;
mod conversion;
mod freedom;
mod functions;
mod sum;
#[cfg(test)]
mod tests;

pub use arithmetic::FloatOp;
pub use ball::{ball, is_loose_zero};
pub use choice::{Extremum, select};
pub use conversion::{convert, from_integer, to_integer};
pub use freedom::Freedom;
pub use functions::{Function, LIBRARY_ULPS};
