//! MLIR ignores the rounding mode of `arith.truncf`, misrounds `f4E2M1FN` and `f8E8M0FNU`, and does not lower the other
//! small floats. LLVM rounds to `bf16` twice. So these conversions are done in integer arithmetic.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/96815>, for the rounding mode. No report is known of the others.

use melior::ir::TypeLike;
use mlirplay_values::encoding::Encoding;

use crate::failure::Failure;
use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::floats::codec::{Codec, Rounding};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-float-conversions",
    reason: "Conversions of floats under 16 bits, with a rounding mode, or that LLVM would round twice become integer \
             arithmetic.",
    predicate: Predicate::ops(&["arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp"])
        .that(needs_expansion),
    stand_in: Some("arith-expand{include-f4e2m1 include-f8e8m0}"),
    action: Action::Module(expand_all),
};

fn needs_expansion(conversion: Op) -> bool {
    let (from, to) = (conversion.operand(0).ty().scalar(), conversion.result().ty().scalar());
    // LLVM goes to bf16 by way of f32, which rounds once already.
    let outgrows_f32 =
        from.integer_bits().is_some_and(|bits| (25..=128).contains(&bits)) || from.float_bits() > Some(32);
    from.has_small_floats()
        || to.has_small_floats()
        || conversion.attribute("roundingmode").is_some()
        || to.is_bf16() && outgrows_f32
}

fn expand_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for conversion in PASS.predicate.find(lowering) {
        let builder = lowering.builder(conversion);
        let Some(converted) = expand(conversion, builder) else {
            let (from, to) = (conversion.operand(0).ty(), conversion.result().ty());
            let message = format!("this conversion from {from} to {to} cannot be rounded as it asks");
            return Err(Failure::unsupported(lowering.report.error_at(conversion, message)));
        };
        builder.replace(conversion, converted);
    }
    Ok(())
}

/// Goes by way of an f64 or an f128 that holds the number exactly, so that only the last step rounds.
fn expand<'m>(conversion: Op<'m>, builder: Builder<'m>) -> Option<Value<'m>> {
    let (source, to) = (conversion.operand(0), conversion.result().ty());
    let from = source.ty().scalar();
    let is_wide = from.integer_bits().or(from.float_bits())? > 64;
    let codec = Codec::new(builder, to, is_wide);
    let exact = if from.is_integer() {
        codec.encode_integer(source, conversion.name() == "arith.sitofp")?
    } else if from.has_small_floats() {
        codec.decode(source, Encoding::named(&from.to_string())?)
    } else {
        builder.convert_float(source, codec.float_type())
    };
    if conversion.name() == "arith.extf" && to.scalar().float_bits() >= Some(32) {
        return Some(builder.convert_float(exact, to.scalar()));
    }
    let rounding = match conversion.integer("roundingmode").unwrap_or(0) {
        0 => Rounding::NearestEven,
        1 => Rounding::Downward,
        2 => Rounding::Upward,
        3 => Rounding::TowardZero,
        _ => Rounding::NearestAway,
    };
    Some(codec.encode(exact, Encoding::named(&to.scalar().to_string())?, rounding))
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_directed_rounding_becomes_integer_arithmetic() {
        let source = "func.func @f(%x: f64) -> f32 {
              %r = arith.truncf %x upward : f64 to f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["f64 to i64", "arith.shrui", "i32 to f32"]);
    }

    #[test]
    fn a_plain_one_is_left_to_llvm() {
        let source = "func.func @f(%x: f64) -> f32 {
              %r = arith.truncf %x : f64 to f32
              return %r : f32
            }";
        assert_ignores(&PASS, source);
    }
}
