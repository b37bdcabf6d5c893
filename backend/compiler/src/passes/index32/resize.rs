//! Converts a value between two types that differ only in the widths of their integers.

use melior::ir::TypeLike;

use crate::ir::{Builder, Type, TypeExt, Value};

pub fn is_alike(from: Type, to: Type) -> bool {
    if let (Some(from), Some(to)) = (from.members(), to.members()) {
        return from.len() == to.len() && from.into_iter().zip(to).all(|(from, to)| is_alike(from, to));
    }
    let are_integers =
        [from, to].iter().all(|ty| ty.scalar().is_integer() && (ty.is_integer() || ty.is_vector()));
    from == to || are_integers && from.with_element(to.scalar()) == to
}

/// Extends by the sign, so that a negative index prints as it does on the other targets.
pub fn resize<'m>(value: Value<'m>, to: Type, builder: Builder<'m>) -> Value<'m> {
    if value.ty() == to {
        return value;
    }
    let (Some(sources), Some(targets)) = (value.ty().members(), to.members()) else {
        let grows = value.ty().scalar().integer_bits() < to.scalar().integer_bits();
        return builder.cast(if grows { "llvm.sext" } else { "llvm.trunc" }, value, to);
    };
    let mut rebuilt = builder.llvm_poison(to);
    for (at, (source, target)) in sources.into_iter().zip(targets).enumerate() {
        let position = builder.i64_array([at as i64]);
        let member = builder.value("llvm.extractvalue", &[value], source, &[("position", position)]);
        rebuilt = builder.value(
            "llvm.insertvalue",
            &[rebuilt, resize(member, target, builder)],
            to,
            &[("position", position)],
        );
    }
    rebuilt
}
