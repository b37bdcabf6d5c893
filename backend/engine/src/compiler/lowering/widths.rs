//! Mends the places where a pass that took `index` to have 64 bits meets one that knew it has 32.

use std::collections::HashMap;

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::census::Sign;
use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt, Value};

pub const CAST: &str = "builtin.unrealized_conversion_cast";

pub static CASTS: Internal = Internal {
    name: "resize-casts",
    reason: "A pass took `index` to have 64 bits. The casts that it left become truncations and extensions.",
    stand_in: None,
    run: resize_casts,
};

/// The first value of a chain of casts, if only the widths of its integers set it apart from the chain's end.
pub fn resizable_origin(cast: Op) -> Option<Value> {
    let through = |value: &Value| value.definition().filter(|op| op.name() == CAST)?.operands().next();
    let end = cast.results().next()?;
    std::iter::successors(Some(end), through)
        .last()
        .filter(|&origin| origin != end && is_alike(origin.ty(), end.ty()))
}

fn is_alike(from: Type, to: Type) -> bool {
    if let (Some(from), Some(to)) = (from.members(), to.members()) {
        return from.len() == to.len() && from.into_iter().zip(to).all(|(from, to)| is_alike(from, to));
    }
    let are_integers =
        [from, to].iter().all(|ty| ty.scalar().is_integer() && (ty.is_integer() || ty.is_vector()));
    from == to || are_integers && from.with_element(to.scalar()) == to
}

fn resize_casts(lowering: &mut Lowering) -> Result<(), Status> {
    let casts = lowering.find(Sign::Op(CAST));
    for &cast in &casts {
        if let Some(origin) = resizable_origin(cast) {
            cast.result().replace_uses(resize(origin, cast.result().ty(), lowering.before(cast)));
        }
    }
    for cast in casts.into_iter().rev().filter(|cast| cast.results().all(|result| result.uses().is_empty())) {
        cast.erase();
    }
    Ok(())
}

/// Gives the operands of calls and of descriptors the widths that these expect.
pub fn resize_operands(lowering: &Lowering) {
    let declared = lowering.root().children().into_iter().filter(|op| op.name() == "llvm.func");
    let parameters =
        |function: Op| Some((function.symbol()?, function.type_attribute("function_type")?.signature().0));
    let signatures: HashMap<_, _> = declared.filter_map(parameters).collect();
    for op in lowering.root().descendants() {
        let expected = match op.name() {
            "llvm.call" => op.text("callee").and_then(|callee| signatures.get(&callee).cloned()),
            "llvm.insertvalue" => {
                descriptor_number(op.operand(0).ty()).map(|number| vec![op.operand(0).ty(), number])
            }
            _ => None,
        };
        for (at, (operand, ty)) in op.operands().zip(expected.unwrap_or_default()).enumerate() {
            if is_alike(operand.ty(), ty) {
                op.set_operand(at, resize(operand, ty, lowering.before(op)));
            }
        }
    }
}

/// The type of a descriptor's offset, and so of its sizes and strides.
fn descriptor_number(ty: Type) -> Option<Type> {
    match ty.struct_members()?[..] {
        [allocated, aligned, offset, ..] if allocated == aligned && aligned.is_llvm_pointer_type() => {
            Some(offset)
        }
        _ => None,
    }
}

/// Extends by the sign, so that a negative index prints as it does on the other targets.
fn resize(value: Value, to: Type, builder: Builder) -> Value {
    if value.ty() == to {
        return value;
    }
    let (Some(sources), Some(targets)) = (value.ty().members(), to.members()) else {
        let grows = value.ty().scalar().integer_bits() < to.scalar().integer_bits();
        return builder.cast(if grows { "llvm.sext" } else { "llvm.trunc" }, value, to);
    };
    let mut rebuilt = builder.value("llvm.mlir.poison", &[], to, &[]);
    for (at, (source, target)) in sources.into_iter().zip(targets).enumerate() {
        let position = format!("array<i64: {at}>");
        let member = builder.value("llvm.extractvalue", &[value], source, &[("position", &position)]);
        rebuilt = builder.value(
            "llvm.insertvalue",
            &[rebuilt, resize(member, target, builder)],
            to,
            &[("position", &position)],
        );
    }
    rebuilt
}
