//! A memref gives each `i1`, `i4` or `i24` a whole number of aligned bytes, but LLVM packs a vector's lanes bit by
//! bit. MLIR loads and stores the one as the other.

use melior::ir::TypeLike;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt, Value};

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

pub const ACCESS: Sign =
    Sign::Where(&ACCESSES, |access| padded_bits(access.operand(base_at(access)).ty()).is_some());

pub static WIDENING: Internal = Internal {
    name: "widen-vector-accesses",
    reason: "In a memref these elements are padded and in a vector they are not, so they are accessed with their padding.",
    stand_in: None,
    run: widen_all,
};

pub const TYPE_CAST: Sign = Sign::Where(&["vector.type_cast"], |cast| {
    cast.operand(0).ty().shape().is_some_and(|source| !source.element.is_vector())
});

pub static UNCASTING: Internal = Internal {
    name: "expand-vector-type-casts",
    reason: "A vector is padded and aligned unlike the memref that vector.type_cast takes it from, so the memref \
             itself is accessed.",
    stand_in: None,
    run: uncast_all,
};

/// The position of the memref among the operands.
fn base_at(access: Op) -> usize {
    usize::from(matches!(access.name(), "vector.store" | "vector.transfer_write"))
}

fn bits(scalar: Type) -> Option<u32> {
    scalar.integer_bits().or(scalar.float_bits())
}

/// The bits that each element of a memref takes, if that is more than it has.
fn padded_bits(memref: Type) -> Option<u32> {
    let bits = bits(memref.shape().filter(|_| memref.is_mem_ref())?.element)?;
    let padded = if bits <= 128 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(128) };
    (padded != bits).then_some(padded)
}

fn widen_all(lowering: &mut Lowering) -> Result<(), Status> {
    for access in lowering.find(ACCESS) {
        widen(access, lowering.before(access), lowering.after(access));
    }
    Ok(())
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

fn reinterpret(value: Value, to: Type, builder: Builder) -> Value {
    if value.ty() == to { value } else { builder.cast("arith.bitcast", value, to) }
}

fn uncast_all(lowering: &mut Lowering) -> Result<(), Status> {
    for cast in lowering.find(TYPE_CAST) {
        for (user, at) in cast.result().uses() {
            let is_access = matches!((user.name(), at), ("memref.load", 0) | ("memref.store", 1));
            if is_access {
                access_source(user, at, cast.operand(0), lowering.before(user));
            } else if !is_laid_out_alike(cast) {
                let (from, to) = (cast.operand(0).ty(), cast.result().ty());
                let why =
                    Diagnostic::error(format!("{from} and {to} do not have the same padding in memory"))
                        .at(lowering.report.position(user.place()))
                        .with_help(
                            "Only memref.load and memref.store can use this vector.type_cast.".to_owned(),
                        );
                return Err(lowering.report.fail(Status::Unsupported, why));
            }
        }
    }
    Ok(())
}

/// Replaces a load or store of the cast, which is operand `at`, with a vector access of `source`.
fn access_source(access: Op, at: usize, source: Value, builder: Builder) {
    let rank = source.ty().shape().and_then(|shape| shape.sizes).map_or(0, |sizes| sizes.len());
    let mut operands: Vec<Value> = access.operands().collect();
    operands[at] = source;
    operands.resize(at + 1 + rank, builder.constant("arith", 0, builder.ty("index")));
    match access.results().next() {
        Some(loaded) => access.replace_with(builder.value("vector.load", &operands, loaded.ty(), &[])),
        None => {
            builder.op("vector.store", &operands, &[], &[]);
            access.erase();
        }
    }
}

/// LLVM pads each row of a vector to a power of two.
fn is_laid_out_alike(cast: Op) -> bool {
    let source = cast.operand(0).ty();
    let sizes = source.shape().and_then(|shape| shape.sizes).unwrap_or_default();
    let has_padded_rows = matches!(sizes[..], [.., _, Some(row)] if !row.is_power_of_two());
    padded_bits(source).is_none() && !has_padded_rows
}
