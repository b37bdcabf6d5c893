//! bf16 for wasm32, whose code generator aborts on almost any use of it.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt, Value};

pub static EMULATION: Internal = Internal {
    name: "emulate-bf16",
    reason: "LLVM has no bf16 for wasm32. Each op computes in f32 and rounds, and the values travel as i16.",
    stand_in: None,
    run: emulate,
};

/// Ops that look at the number. All others only move its bits.
fn computes(op: Op) -> bool {
    let name = op.name().trim_start_matches("llvm.");
    let is_moving_intrinsic =
        ["masked.", "vector.insert", "vector.extract", "vector.interleave", "vector.deinterleave"]
            .iter()
            .any(|prefix| name.trim_start_matches("intr.").starts_with(prefix));
    let is_arithmetic = [
        "fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fcmp", "fptosi", "fptoui", "sitofp", "uitofp",
        "fpext", "fptrunc",
    ];
    is_arithmetic.contains(&name) || name.starts_with("intr.") && !is_moving_intrinsic
}

fn emulate(lowering: &mut Lowering) -> Result<(), Status> {
    let is_bf16 = |value: &Value| value.ty().scalar().is_bf16();
    for op in lowering.root().descendants().into_iter().filter(|&op| computes(op)) {
        let before = lowering.before(op);
        let narrow_result = op.results().next().filter(is_bf16);
        let narrow_operands: Vec<_> =
            op.operands().enumerate().filter(|(_, operand)| is_bf16(operand)).collect();
        if narrow_result.is_none() && narrow_operands.is_empty() {
            continue;
        }
        narrow_operands.into_iter().for_each(|(at, operand)| op.set_operand(at, widen(operand, before)));
        if let Some(result) = narrow_result {
            let (narrow, uses) = (result.ty(), result.uses());
            result.set_type(narrow.with_element(before.ty("f32")));
            let rounded = round(result, narrow, lowering.after(op));
            uses.into_iter().for_each(|(user, at)| user.set_operand(at, rounded));
        }
        if matches!(op.name(), "llvm.fpext" | "llvm.fptrunc") && op.operand(0).ty() == op.result().ty() {
            op.replace_with(op.operand(0));
        }
    }
    lowering.module.bf16_to_bits();
    Ok(())
}

/// A bf16 is the upper half of an f32.
fn widen(value: Value, builder: Builder) -> Value {
    let lanes = |element| value.ty().with_element(builder.ty(element));
    let bits = builder.cast("llvm.zext", builder.cast("llvm.bitcast", value, lanes("i16")), lanes("i32"));
    let shifted = builder.binary("llvm.shl", bits, builder.constant("llvm", 16, bits.ty()));
    builder.cast("llvm.bitcast", shifted, lanes("f32"))
}

/// To nearest, ties to even. A NaN stays one.
fn round(value: Value, to: Type, builder: Builder) -> Value {
    const UNORDERED: &str = "14 : i64";
    let lanes = |element| to.with_element(builder.ty(element));
    let bits = builder.cast("llvm.bitcast", value, lanes("i32"));
    let with =
        |name, left, number: u32| builder.binary(name, left, builder.constant("llvm", number, bits.ty()));
    let upper = with("llvm.lshr", bits, 16);
    let bias = with("llvm.add", with("llvm.and", upper, 1), 0x7fff);
    let rounded = with("llvm.lshr", builder.binary("llvm.add", bits, bias), 16);
    let is_nan = builder.value("llvm.fcmp", &[value, value], lanes("i1"), &[("predicate", UNORDERED)]);
    let chosen =
        builder.value("llvm.select", &[is_nan, with("llvm.or", upper, 0x40), rounded], bits.ty(), &[]);
    builder.cast("llvm.bitcast", builder.cast("llvm.trunc", chosen, lanes("i16")), to)
}
