//! `math-expand-ops` swaps the bounds of `math.clampf`, so that every number becomes the upper one.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, Op, Value};

pub const SIGN: Sign = Sign::Op("math.clampf");

pub static STEP: Internal = Internal {
    name: "expand-clampf",
    reason: "Clamping becomes a minimum and a maximum. MLIR's own expansion swaps the bounds.",
    stand_in: Some("math-expand-ops{ops=clampf}"),
    run: |lowering| lowering.replace_each(SIGN, expand),
};

fn expand(clamp: Op, builder: Builder) -> Value {
    let capped = builder.binary("arith.minimumf", clamp.operand(0), clamp.operand(2));
    builder.binary("arith.maximumf", capped, clamp.operand(1))
}
