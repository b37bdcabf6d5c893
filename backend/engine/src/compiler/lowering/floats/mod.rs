//! Floats that no processor has, and the conversions that MLIR or LLVM lack or get wrong, done in integer arithmetic.

pub mod classes;
mod codec;
pub mod fma;
mod formats;
pub mod widening;

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::census::Sign;
use super::{Internal, Lowering, reach};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};
use codec::{Codec, Rounding};
use formats::Format;

pub const SCALED: Sign = Sign::Where(&["arith.scaling_extf", "arith.scaling_truncf"], |_| true);

pub static SCALING: Internal = Internal {
    name: "expand-scaled-conversions",
    reason: "A scaled conversion becomes conversions and a product or a quotient.",
    stand_in: Some("arith-expand"),
    run: expand_scaled,
};

pub const INEXACT: Sign =
    Sign::Where(&["arith.extf", "arith.truncf", "arith.sitofp", "arith.uitofp"], needs_expansion);

pub static CONVERSIONS: Internal = Internal {
    name: "expand-float-conversions",
    reason: "Conversions of floats under 16 bits, with a rounding mode, or that LLVM would round twice become integer \
             arithmetic.",
    stand_in: Some("arith-expand{include-f4e2m1 include-f8e8m0}"),
    run: expand_conversions,
};

pub const SMALL_PRINT: Sign =
    Sign::Where(&["vector.print"], |print| print.operands().any(|value| value.ty().has_small_floats()));

pub static PRINTING: Internal = Internal {
    name: "widen-printed-floats",
    reason: "The runtime prints no float under 16 bits, so it is extended to f32 first.",
    stand_in: None,
    run: |lowering| {
        for print in lowering.find(SMALL_PRINT) {
            let builder = lowering.before(print);
            print.set_operand(0, builder.convert_float(print.operand(0), builder.ty("f32")));
        }
        Ok(())
    },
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

fn expand_scaled(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SCALED) {
        let builder = lowering.before(op);
        let (number, result) = (op.operand(0), op.result().ty());
        let scale = builder.convert_float(op.operand(1), builder.ty("f8E8M0FNU"));
        if op.name() == "arith.scaling_extf" {
            let [number, scale] = [number, scale].map(|value| builder.convert_float(value, result.scalar()));
            op.replace_with(builder.binary("arith.mulf", number, scale));
        } else {
            let quotient =
                builder.binary("arith.divf", number, builder.convert_float(scale, number.ty().scalar()));
            let rounded = builder.op("arith.truncf", &[quotient], &[result], &[]);
            op.attribute("roundingmode").inspect(|&mode| rounded.set_attribute("roundingmode", mode));
            op.replace_with(rounded.result());
        }
    }
    Ok(())
}

fn expand_conversions(lowering: &mut Lowering) -> Result<(), Status> {
    for conversion in lowering.find(INEXACT) {
        let Some(converted) = expand(conversion, lowering.before(conversion)) else {
            let (from, to) = (conversion.operand(0).ty(), conversion.result().ty());
            let message = format!("this conversion from {from} to {to} cannot be rounded as it asks");
            return Err(reach::refuse(conversion, message, lowering.report));
        };
        conversion.replace_with(converted);
    }
    Ok(())
}

/// Goes by way of an f64 or an f128 that holds the number exactly, so that only the last step rounds.
fn expand(conversion: Op, builder: Builder) -> Option<Value> {
    let (source, to) = (conversion.operand(0), conversion.result().ty());
    let from = source.ty().scalar();
    let is_wide = from.integer_bits().or(from.float_bits())? > 64;
    let codec = Codec::new(builder, to, is_wide);
    let exact = if from.is_integer() {
        codec.encode_integer(source, conversion.name() == "arith.sitofp")?
    } else if from.has_small_floats() {
        codec.decode(source, Format::of(from)?)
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
    Some(codec.encode(exact, Format::of(to.scalar())?, rounding))
}
