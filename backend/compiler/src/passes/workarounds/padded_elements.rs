//! A memref gives each `i1`, `i4` or `i24` a whole number of aligned bytes, but LLVM packs a vector's lanes bit by
//! bit. MLIR loads and stores the one as the other.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/VectorToLLVM/ConvertVectorToLLVM.cpp>

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "widen-vector-accesses",
    reason: "In a memref these elements are padded and in a vector they are not, so they are accessed with their padding.",
    predicate: Predicate::ops(&ACCESSES)
        .that(|access| padded_bits(access.operand(base_at(access)).ty()).is_some()),
    stand_in: None,
    action: Action::Rewrite(|access, builder| _ = widen(access, builder, builder.after(access))),
};

const ACCESSES: [&str; 10] = [
    "vector.load",
    "vector.store",
    "vector.maskedload",
    "vector.maskedstore",
    "vector.expandload",
    "vector.compressstore",
    "vector.gather",
    "vector.scatter",
    "vector.transfer_read",
    "vector.transfer_write",
];

/// The position of the memref among the operands.
fn base_at(access: Op) -> usize {
    usize::from(matches!(access.name(), "vector.store" | "vector.transfer_write"))
}

fn bits(scalar: Type) -> Option<u32> {
    scalar.integer_bits().or(scalar.float_bits())
}

/// The bits that each element of a memref takes, if that is more than it has.
pub fn padded_bits(memref: Type) -> Option<u32> {
    let bits = bits(memref.shape().filter(|_| memref.is_mem_ref())?.element)?;
    let padded = if bits <= 128 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(128) };
    (padded != bits).then_some(padded)
}

fn widen(access: Op, before: Builder, after: Builder) -> Option<()> {
    let base = access.operand(base_at(access));
    let memref = base.ty().shape()?;
    let [narrow, wide] =
        [bits(memref.element)?, padded_bits(base.ty())?].map(|bits| before.ty(&format!("i{bits}")));
    // Both memrefs have the same descriptor, so this cast cancels when they are converted.
    let padded = before.cast("builtin.unrealized_conversion_cast", base, base.ty().memref_of(wide));
    access.set_operand(base_at(access), padded);

    // The elements that are stored, or that stand in for those that are not loaded.
    let elements_at = match access.name() {
        "vector.load" => None,
        "vector.store" | "vector.transfer_write" => Some(0),
        "vector.transfer_read" => Some(1 + memref.sizes?.len()),
        _ => Some(access.operands().count() - 1),
    };
    if let Some(at) = elements_at {
        let ty = access.operand(at).ty();
        let integers = reinterpret(access.operand(at), ty.with_element(narrow), before);
        access.set_operand(at, before.cast("arith.extui", integers, ty.with_element(wide)));
    }
    let loaded = access.results().next()?;
    let ty = loaded.ty();
    loaded.retype(ty.with_element(wide), |padded| {
        reinterpret(after.cast("arith.trunci", padded, ty.with_element(narrow)), ty, after)
    });
    Some(())
}

fn reinterpret<'m>(value: Value<'m>, to: Type, builder: Builder<'m>) -> Value<'m> {
    if value.ty() == to { value } else { builder.cast("arith.bitcast", value, to) }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn booleans_are_loaded_as_bytes() {
        let source = "func.func @f(%m: memref<8xi1>, %i: index) -> vector<8xi1> {
              %r = vector.load %m[%i] : memref<8xi1>, vector<8xi1>
              return %r : vector<8xi1>
            }";
        assert_rewrites(&PASS, source, &["memref<8xi8>, vector<8xi8>", "arith.trunci"]);
    }
}
