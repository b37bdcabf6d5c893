//! `convert-index-to-llvm` expands a rounding division into two, of which the unused one can overflow and trap.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, Op, Value};

pub const SIGN: Sign = Sign::Where(&["index.ceildivs", "index.floordivs"], |_| true);

pub static STEP: Internal = Internal {
    name: "index-division-to-arith",
    reason: "MLIR's expansion of these divisions overflows for the largest and smallest index, and arith's does not.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, expand),
};

fn expand(division: Op, builder: Builder) -> Value {
    let name = if division.name() == "index.ceildivs" { "arith.ceildivsi" } else { "arith.floordivsi" };
    builder.binary(name, division.operand(0), division.operand(1))
}
