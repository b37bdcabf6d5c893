//! `convert-complex-to-standard` takes `(exp(y) - exp(-y)) / 2` for `sinh(y)`, which is 0 for a small `y`.

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["complex.sin", "complex.cos"], |_| true);

pub static STEP: Internal = Internal {
    name: "expand-complex-sines",
    reason: "MLIR's expansion loses the digits of a small imaginary part, so sinh and cosh are used instead.",
    stand_in: None,
    run: expand_all,
};

fn expand_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SIGN) {
        op.replace_with(expand(op, lowering.before(op)));
    }
    Ok(())
}

fn expand(op: Op, builder: Builder) -> Value {
    let apply = |name, value| builder.cast(name, value, op.result().ty().scalar());
    let [x, y] = ["complex.re", "complex.im"].map(|part| apply(part, op.operand(0)));
    let (sine, cosine) = (apply("math.sin", x), apply("math.cos", x));
    let (real, imaginary) =
        if op.name() == "complex.sin" { (sine, cosine) } else { (cosine, apply("arith.negf", sine)) };
    let parts = [(real, "math.cosh"), (imaginary, "math.sinh")]
        .map(|(factor, hyperbolic)| builder.binary("arith.mulf", factor, apply(hyperbolic, y)));
    builder.value("complex.create", &parts, op.result().ty(), &[])
}
