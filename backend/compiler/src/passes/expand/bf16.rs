//! bf16 for a target whose code generator aborts on almost any use of it.

use melior::ir::TypeLike;
use mlirplay_targets::Capability;

use crate::failure::Failure;
use crate::ir::{Builder, Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "emulate-bf16",
    reason: "LLVM has no bf16 for wasm32. Each op computes in f32 and rounds, and the values travel as i16.",
    predicate: Predicate::types(|ty| ty.scalar().is_bf16())
        .only_if(|it| !it.job.target.has(Capability::Bf16)),
    stand_in: None,
    action: Action::Module(emulate),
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

fn emulate(lowering: &mut Lowering) -> Result<(), Failure> {
    let is_bf16 = |value: &Value| value.ty().scalar().is_bf16();
    for op in lowering.root().descendants().into_iter().filter(|&op| computes(op)) {
        let before = lowering.builder(op);
        let narrow_result = op.results().next().filter(is_bf16);
        let narrow_operands: Vec<_> =
            op.operands().enumerate().filter(|(_, operand)| is_bf16(operand)).collect();
        if narrow_result.is_none() && narrow_operands.is_empty() {
            continue;
        }
        narrow_operands.into_iter().for_each(|(at, operand)| op.set_operand(at, widen(operand, before)));
        if let Some(result) = narrow_result {
            let narrow = result.ty();
            result
                .retype(narrow.with_element(before.ty("f32")), |wide| round(wide, narrow, before.after(op)));
        }
        if matches!(op.name(), "llvm.fpext" | "llvm.fptrunc") && op.operand(0).ty() == op.result().ty() {
            before.replace(op, op.operand(0));
        }
    }
    lowering.module.bf16_to_bits();
    Ok(())
}

/// A bf16 is the upper half of an f32.
fn widen<'m>(value: Value<'m>, builder: Builder<'m>) -> Value<'m> {
    let lanes = |element| value.ty().with_element(builder.ty(element));
    let bits = builder.cast("llvm.zext", builder.cast("llvm.bitcast", value, lanes("i16")), lanes("i32"));
    let shifted = builder.binary("llvm.shl", bits, builder.llvm_constant(16, bits.ty()));
    builder.cast("llvm.bitcast", shifted, lanes("f32"))
}

/// To nearest, ties to even. A NaN stays one.
fn round<'m>(value: Value<'m>, to: Type, builder: Builder<'m>) -> Value<'m> {
    const UNORDERED: &str = "14 : i64";
    let lanes = |element| to.with_element(builder.ty(element));
    let bits = builder.cast("llvm.bitcast", value, lanes("i32"));
    let with = |name, left, number: u32| builder.binary(name, left, builder.llvm_constant(number, bits.ty()));
    let upper = with("llvm.lshr", bits, 16);
    let bias = with("llvm.add", with("llvm.and", upper, 1), 0x7fff);
    let rounded = with("llvm.lshr", builder.binary("llvm.add", bits, bias), 16);
    let is_nan = builder.value(
        "llvm.fcmp",
        &[value, value],
        lanes("i1"),
        &[("predicate", builder.attribute(UNORDERED))],
    );
    let chosen =
        builder.value("llvm.select", &[is_nan, with("llvm.or", upper, 0x40), rounded], bits.ty(), &[]);
    builder.cast("llvm.bitcast", builder.cast("llvm.trunc", chosen, lanes("i16")), to)
}

#[cfg(test)]
mod tests {
    use mlirplay_targets::Target;

    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites_on};

    #[test]
    fn a_sum_is_computed_in_f32_and_travels_as_i16() {
        let source = "llvm.func @f(%x: bf16) -> bf16 { %r = llvm.fadd %x, %x : bf16  llvm.return %r : bf16 }";
        assert_rewrites_on(
            Target::Wasm32,
            &PASS,
            source,
            &["(%arg0: i16) -> i16", "llvm.fadd", ": f32", "llvm.trunc"],
        );
        assert_ignores(&PASS, source);
    }
}
