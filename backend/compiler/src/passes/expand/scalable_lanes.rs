//! What LLVM can do only lane by lane, and so aborts on for a scalable vector, whose lanes it cannot count.

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::{enclosing_mask, identity, kind};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "loop-over-scalable-lanes",
    reason: "No instruction does this for a scalable vector, so it becomes a loop over the lanes.",
    predicate: Predicate::ops(&OPS).that(|op| {
        matches!(op.operand(0).ty().lanes()[..], [lanes] if lanes.is_scalable)
            && (op.name() != REDUCTION || lacks_instruction(op))
    }),
    stand_in: None,
    action: Action::Replace(
        |op, builder| if op.name() == REDUCTION { reduce(op, builder) } else { map(op, builder) },
    ),
};

const REDUCTION: &str = "vector.reduction";

#[rustfmt::skip]
const OPS: [&str; 18] = [
    "arith.remf", "math.acos", "math.asin", "math.atan", "math.atan2", "math.cos", "math.cosh", "math.exp", "math.exp2",
    "math.log", "math.log10", "math.log2", "math.powf", "math.sin", "math.sinh", "math.tan", "math.tanh", REDUCTION,
];

fn lacks_instruction(reduction: Op) -> bool {
    enclosing_mask(reduction).is_none() && (kind(reduction) == "mul" || reduction.result().ty().is_bf16())
}

fn map<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let ty = op.result().ty();
    let [mapped] = builder.for_each_lane(ty, [op.operand(0)], |builder, lane, [vector]| {
        let operands: Vec<Value> = op.operands().map(|operand| builder.extract_lane(operand, lane)).collect();
        [builder.insert_lane(builder.value(op.name(), &operands, ty.scalar(), &[]), vector, lane)]
    });
    mapped
}

fn reduce<'m>(reduction: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (vector, ty, kind) = (reduction.operand(0), reduction.result().ty(), kind(reduction));
    // The other kinds have the name of their op.
    let combine = match kind.as_str() {
        "add" | "mul" => format!("arith.{kind}{}", if ty.is_float() { "f" } else { "i" }),
        _ => format!("arith.{kind}"),
    };
    let start = reduction.operands().nth(1).unwrap_or_else(|| identity(&kind, ty, builder));
    let [reduced] = builder.for_each_lane(vector.ty(), [start], |builder, lane, [so_far]| {
        [builder.binary(&combine, so_far, builder.extract_lane(vector, lane))]
    });
    reduced
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_sine_and_a_product_become_loops() {
        let source = "func.func @f(%x: vector<[4]xf32>) -> f32 {
              %s = math.sin %x : vector<[4]xf32>
              %r = vector.reduction <mul>, %s : vector<[4]xf32> into f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["scf.for", "math.sin", "scf.for", "arith.mulf"]);
        assert_ignores(&PASS, &source.replace("[4]", "4"));
    }
}
