//! MLIR starts some reductions of floats from a value that is not neutral: a masked `maximumf` or `minimumf` from
//! a finite number (221658), and a sum from +0, which turns a sum of -0 into +0.
//! It also cannot lower every masked reduction of `index`, nor can LLVM one of very wide integers.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["vector.reduction"], |reduction| {
    let is_plain_sum = kind(reduction) == "add" && reduction.operands().count() == 1;
    let (ty, is_masked) = (reduction.result().ty(), enclosing_mask(reduction).is_some());
    ty.is_float() && is_plain_sum
        || is_masked && (ty.is_float() || ty.is_index() || ty.integer_bits() > Some(64))
});

pub static STEP: Internal = Internal {
    name: "set-reduction-identities",
    reason: "MLIR's start value would change this reduction. A sum starts from -0, and a lane that is masked off \
             becomes the identity.",
    stand_in: None,
    run: rewrite_all,
};

/// As in `#vector.kind<add>`.
pub fn kind(op: Op) -> String {
    let written = op.attribute("kind").map(|kind| kind.to_string()).unwrap_or_default();
    written.trim_start_matches("#vector.kind<").trim_end_matches('>').to_owned()
}

pub fn enclosing_mask(op: Op) -> Option<Op> {
    op.parent().filter(|parent| parent.name() == "vector.mask")
}

fn identity(kind: &str, ty: Type, builder: Builder) -> Value {
    if ty.scalar().is_float() {
        let number = match kind {
            "add" => -0.0,
            "mul" => 1.0,
            "maximumf" => f64::NEG_INFINITY,
            "minimumf" => f64::INFINITY,
            _ => f64::NAN,
        };
        return builder.float(number, ty);
    }
    // The extremes are computed, since an index has no fixed width.
    let constant = |number: i8| builder.constant("arith", number, ty);
    let largest = || builder.binary("arith.shrui", constant(-1), constant(1));
    match kind {
        "mul" => constant(1),
        "and" | "minui" => constant(-1),
        "minsi" => largest(),
        "maxsi" => builder.binary("arith.xori", largest(), constant(-1)),
        _ => constant(0),
    }
}

fn rewrite_all(lowering: &mut Lowering) -> Result<(), Status> {
    for reduction in lowering.find(SIGN) {
        let outermost = enclosing_mask(reduction).unwrap_or(reduction);
        outermost.replace_with(rewrite(reduction, lowering.before(outermost)));
    }
    Ok(())
}

fn rewrite(reduction: Op, builder: Builder) -> Value {
    let (kind, result) = (kind(reduction), reduction.result().ty());
    let mask = enclosing_mask(reduction).map(|mask| mask.operand(0));
    // The smallest floats lack infinities or -0, and are computed in f32 anyway.
    let element = if result.has_small_floats() { builder.ty("f32") } else { result };
    let mut operands: Vec<Value> =
        reduction.operands().map(|operand| builder.convert_float(operand, element)).collect();
    if let Some(mask) = mask {
        operands[0] = builder.select(mask, operands[0], identity(&kind, operands[0].ty(), builder));
    }
    if result.is_float() && kind == "add" && operands.len() == 1 {
        let start = builder.float(-0.0, element);
        operands.push(mask.map_or(start, |mask| {
            // The sum of no lane at all is +0.
            let any =
                builder.value("vector.reduction", &[mask], builder.ty("i1"), &[("kind", "#vector.kind<or>")]);
            builder.select(any, start, builder.float(0.0, element))
        }));
    }
    let reduced = builder.value("vector.reduction", &operands, element, &[]);
    for name in ["kind", "fastmath"] {
        if let (Some(new), Some(attribute)) = (reduced.definition(), reduction.attribute(name)) {
            new.set_attribute(name, attribute);
        }
    }
    builder.convert_float(reduced, result)
}
