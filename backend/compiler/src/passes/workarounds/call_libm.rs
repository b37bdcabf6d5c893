//! `convert-math-to-llvm` makes `exp(x) - 1` of `expm1`. `convert-math-to-libm` knows no float wider than `f64`, and
//! computes only the first lanes of a scalable vector. So libm is called for each element.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/211838> asks for an intrinsic for `expm1`. No report is known of the scalable vectors.

use melior::ir::TypeLike;
use mlirplay_targets::{Capability, Target};

use crate::failure::Failure;
use crate::ir::{Builder, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "call-libm",
    reason: "No stock pass computes this function to the last digit for this type, so libm is called for each element.",
    predicate: Predicate::ops(&LIBM_OPS).that(|op| {
        let ty = op.result().ty();
        op.name() == "math.expm1" || ty.is_scalable() || ty.scalar().float_bits() > Some(64)
    }),
    stand_in: None,
    action: Action::Module(call_all),
};

/// LLVM has no intrinsic for these.
pub const LIBM_OPS: [&str; 8] = [
    "math.acosh",
    "math.asinh",
    "math.atanh",
    "math.cbrt",
    "math.erf",
    "math.erfc",
    "math.expm1",
    "math.log1p",
];

fn call_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for op in PASS.predicate.find(lowering) {
        let (builder, operand) = (lowering.builder(op), op.operand(0));
        let narrow = operand.ty().scalar();
        let element = if narrow.float_bits() < Some(32) { builder.ty("f32") } else { narrow };
        let name = format!("{}{}", &op.name()["math.".len()..], suffix(element, lowering.job.target));
        declare(&name, element, lowering);
        if let Some(result) = map_elements(builder.convert_float(operand, element), builder, &name) {
            builder.replace(op, builder.convert_float(result, narrow));
        }
    }
    Ok(())
}

/// `long double` is an `f80` where the target has that, and an `f128` elsewhere.
fn suffix(element: Type, target: Target) -> &'static str {
    match element.float_bits() {
        Some(32) => "f",
        Some(64) => "",
        Some(128) if target.has(Capability::F80) => "f128",
        _ => "l",
    }
}

fn declare(name: &str, element: Type, lowering: &Lowering) {
    let symbols = lowering.root().children();
    if symbols.iter().all(|op| op.symbol().as_deref() != Some(name)) {
        lowering.builder(symbols[0]).declare(name, &[element], &[element]);
    }
}

/// `None` for a scalable vector of several dimensions, which cannot be flattened.
fn map_elements<'m>(value: Value<'m>, builder: Builder<'m>, callee: &str) -> Option<Value<'m>> {
    let ty = value.ty();
    let function = |builder: Builder<'m>, x| builder.call(callee, &[x], &[ty.scalar()]).result();
    if !ty.is_vector() {
        return Some(function(builder, value));
    }
    let flat = match ty.shape()?.sizes?[..] {
        [_] => value,
        _ if ty.is_scalable() => return None,
        ref sizes => {
            let count: u64 = sizes.iter().flatten().product();
            builder.cast("vector.shape_cast", value, builder.ty(&format!("vector<{count}x{}>", ty.scalar())))
        }
    };
    let [mapped] = builder.for_each_lane(flat.ty(), [flat], |builder, lane, [vector]| {
        [builder.insert_lane(function(builder, builder.extract_lane(vector, lane)), vector, lane)]
    });
    Some(if flat.ty() == ty { mapped } else { builder.cast("vector.shape_cast", mapped, ty) })
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn expm1_of_a_vector_is_called_lane_by_lane() {
        let source = "func.func @f(%x: vector<2xf32>) -> vector<2xf32> {
              %r = math.expm1 %x : vector<2xf32>
              return %r : vector<2xf32>
            }";
        assert_rewrites(&PASS, source, &["func.func private @expm1f(f32)", "scf.for", "call @expm1f"]);
    }

    #[test]
    fn erf_is_left_to_mlir() {
        let source = "func.func @f(%x: f32) -> f32 {
              %r = math.erf %x : f32
              return %r : f32
            }";
        assert_ignores(&PASS, source);
    }
}
