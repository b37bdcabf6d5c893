//! Calls libm for the `math` ops that the stock passes lower inexactly, or not at all.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;
use mlirplay_model::target::Target;

use super::census::Sign;
use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Type, TypeExt, Value};

/// LLVM has no intrinsic for these.
pub const OPS: [&str; 8] = [
    "math.acosh",
    "math.asinh",
    "math.atanh",
    "math.cbrt",
    "math.erf",
    "math.erfc",
    "math.expm1",
    "math.log1p",
];

/// `convert-math-to-llvm` makes `exp(x) - 1` of `expm1`. `convert-math-to-libm` knows no float wider than `f64`, and
/// computes only the first lanes of a scalable vector.
pub const SIGN: Sign = Sign::Where(&OPS, |op| {
    let ty = op.result().ty();
    op.name() == "math.expm1" || ty.is_scalable() || ty.scalar().float_bits() > Some(64)
});

pub static STEP: Internal = Internal {
    name: "call-libm",
    reason: "No stock pass computes this function to the last digit for this type, so libm is called for each element.",
    stand_in: None,
    run: call_all,
};

/// Whether a function of this name would be called in the place of libm's.
pub fn is_function(name: &str) -> bool {
    let suffix = |op: &&str| name.strip_prefix(&op["math.".len()..]);
    OPS.iter().filter_map(suffix).any(|suffix| ["", "f", "l", "f128"].contains(&suffix))
}

fn call_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SIGN) {
        let (builder, operand) = (lowering.before(op), op.operand(0));
        let narrow = operand.ty().scalar();
        let element = if narrow.float_bits() < Some(32) { builder.ty("f32") } else { narrow };
        let name = format!("{}{}", &op.name()["math.".len()..], suffix(element, lowering.job.target));
        declare(&name, element, lowering);
        let callee = format!("@{name}");
        let call = |builder: Builder, x| builder.value("func.call", &[x], element, &[("callee", &callee)]);
        if let Some(result) = map_elements(builder.convert_float(operand, element), builder, call) {
            op.replace_with(builder.convert_float(result, narrow));
        }
    }
    Ok(())
}

/// `long double` is an `f80` on x86-64, and an `f128` elsewhere.
fn suffix(element: Type, target: Target) -> &'static str {
    match element.float_bits() {
        Some(32) => "f",
        Some(64) => "",
        Some(128) if target == Target::X86_64 => "f128",
        _ => "l",
    }
}

fn declare(name: &str, element: Type, lowering: &Lowering) {
    let symbols = lowering.root().children();
    if symbols.iter().all(|op| op.symbol().as_deref() != Some(name)) {
        lowering.before(symbols[0]).declaration(name, &format!("({element}) -> {element}"));
    }
}

/// `None` for a scalable vector of several dimensions, which cannot be flattened.
fn map_elements(value: Value, builder: Builder, function: impl Fn(Builder, Value) -> Value) -> Option<Value> {
    let ty = value.ty();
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
