//! Ops that no stock pass lowers, and that are easily said with others.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, TypeExt};

pub static CONSTANT_LOADS: Internal = Internal {
    name: "expand-constant-loads",
    reason: "ml_program.global_load can be bufferized, and global_load_const cannot.",
    stand_in: None,
    run: expand_constant_loads,
};

pub static FLOAT_CLASSES: Internal = Internal {
    name: "expand-float-classes",
    reason: "math.isinf and math.isnormal become comparisons of a number's bits.",
    stand_in: None,
    run: expand_float_classes,
};

pub static SINCOS: Internal = Internal {
    name: "split-sincos",
    reason: "MLIR lowers math.sincos on a vector of several dimensions to invalid IR, so it becomes a sine and a cosine.",
    stand_in: None,
    run: split_sincos,
};

fn split_sincos(lowering: &mut Lowering) -> Result<(), Status> {
    for both in lowering.root().descendants().into_iter().filter(|op| op.name() == "math.sincos") {
        for (result, name) in both.results().zip(["math.sin", "math.cos"]) {
            result.replace_uses(lowering.before(both).cast(name, both.operand(0), result.ty()));
        }
        both.erase();
    }
    Ok(())
}

fn expand_constant_loads(lowering: &mut Lowering) -> Result<(), Status> {
    for load in
        lowering.root().descendants().into_iter().filter(|op| op.name() == "ml_program.global_load_const")
    {
        let global = load.attribute("global").expect("the verifier has seen it").to_string();
        load.replace_with(lowering.before(load).value(
            "ml_program.global_load",
            &[],
            load.result().ty(),
            &[("global", &global)],
        ));
    }
    Ok(())
}

fn expand_float_classes(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering
        .root()
        .descendants()
        .into_iter()
        .filter(|op| matches!(op.name(), "math.isinf" | "math.isnormal"))
    {
        expand_float_class(op, lowering.before(op));
    }
    Ok(())
}

fn expand_float_class(op: Op, builder: Builder) -> Option<()> {
    let float = op.operand(0).ty();
    let (width, mantissa) = match float.scalar().float_bits()? {
        16 => (16, if float.scalar().is_bf16() { 7 } else { 10 }),
        32 => (32, 23),
        64 => (64, 52),
        _ => return None,
    };
    let (smallest_normal, infinity) = (1_u64 << mantissa, (1_u64 << (width - 1)) - (1 << mantissa));
    let class = if op.name() == "math.isinf" { infinity..infinity + 1 } else { smallest_normal..infinity };
    let size = builder.cast("math.absf", op.operand(0), float);
    let bits = builder.cast("arith.bitcast", size, float.with_element(builder.ty(&format!("i{width}"))));
    let [start, count] =
        [class.start, class.end - class.start].map(|number| builder.constant("arith", number, bits.ty()));
    op.replace_with(builder.is_below(builder.binary("arith.subi", bits, start), count));
    Some(())
}
