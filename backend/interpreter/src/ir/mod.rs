//! A module as plain data. The compiler copies MLIR's IR into this form, so the interpreter links neither MLIR nor LLVM.

mod affine;
mod attribute;
mod op;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineOperator};
pub use attribute::{Attribute, Numbers};
pub use op::{Block, Location, Op, Region, Register, Value};
pub use types::{MemrefLayout, NumberType, Type};
