//! What several passes ask about vector ops, and build for them.

use melior::ir::TypeLike;

use crate::ir::{Attribute, Builder, Op, Type, TypeExt, Value};

/// The vector that an access reads or writes, and the position of its memref among the operands.
pub fn accessed(access: Op) -> Option<(Value, usize)> {
    match access.name() {
        "vector.load" | "vector.maskedload" | "vector.gather" | "vector.transfer_read" => {
            Some((access.result(), 0))
        }
        "vector.store" | "vector.transfer_write" => Some((access.operand(0), 1)),
        "vector.maskedstore" | "vector.scatter" => Some((access.operands().last()?, 0)),
        _ => None,
    }
}

/// How a reduction or a contraction combines numbers: the `add` of `#vector.kind<add>`.
pub fn kind(op: Op) -> String {
    let written = op.attribute("kind").map(|kind| kind.to_string()).unwrap_or_default();
    written.trim_start_matches("#vector.kind<").trim_end_matches('>').to_owned()
}

/// The number that a reduction of this kind leaves as it is.
pub fn identity<'m>(kind: &str, ty: Type, builder: Builder<'m>) -> Value<'m> {
    if ty.scalar().is_float() {
        let number = match kind {
            "add" => -0.0,
            "mul" => 1.0,
            "maximumf" => f64::NEG_INFINITY,
            "minimumf" => f64::INFINITY,
            _ => f64::NAN,
        };
        return builder.float(number, ty);
    }
    // The extremes are computed, since an index has no fixed width.
    let constant = |number: i8| builder.constant(number, ty);
    let largest = || builder.binary("arith.shrui", constant(-1), constant(1));
    match kind {
        "mul" => constant(1),
        "and" | "minui" => constant(-1),
        "minsi" => largest(),
        "maxsi" => builder.binary("arith.xori", largest(), constant(-1)),
        _ => constant(0),
    }
}

/// 0 for a value without a rank.
pub fn rank(shaped: Value) -> usize {
    shaped.ty().shape().and_then(|shape| shape.sizes).map_or(0, |sizes| sizes.len())
}

pub fn enclosing_mask(op: Op) -> Option<Op> {
    op.parent().filter(|parent| parent.name() == "vector.mask")
}

/// For each dimension of a transfer's vector, the memref's dimension that it runs along. `None` for a broadcast.
pub fn map_results(transfer: Op) -> Vec<Option<usize>> {
    let map = transfer.attribute("permutation_map").map(|map| map.to_string()).unwrap_or_default();
    let results = map.rsplit('(').next().unwrap_or_default().trim_end_matches([')', '>']);
    results.split(", ").map(|result| result.strip_prefix('d')?.parse().ok()).collect()
}

/// For each dimension of a transfer's vector, whether it is known to stay within the memref.
pub fn in_bounds(transfer: Op) -> Vec<bool> {
    let written = transfer.attribute("in_bounds").map(|it| it.to_string()).unwrap_or_default();
    written.split(',').map(|flag| flag.contains("true")).collect()
}

/// The mask that a transfer has as an operand.
pub fn transfer_mask(transfer: Op) -> Option<Value> {
    let has_mask =
        transfer.attribute("operandSegmentSizes").is_some_and(|counts| counts.to_string().ends_with(", 1>"));
    transfer.operands().last().filter(|_| has_mask)
}

/// The attribute that [`map_results`] reads, for a memref of that rank.
pub fn permutation_map(
    rank: usize,
    results: impl IntoIterator<Item = Option<usize>>,
    builder: Builder,
) -> (&'static str, Attribute) {
    let name = |dimension: usize| format!("d{dimension}");
    let dimensions: Vec<String> = (0..rank).map(name).collect();
    let results: Vec<String> = results.into_iter().map(|it| it.map_or("0".to_owned(), name)).collect();
    (
        "permutation_map",
        builder.attribute(&format!("affine_map<({}) -> ({})>", dimensions.join(", "), results.join(", "))),
    )
}

/// The memref of an access whose vector has two scalable dimensions, and so lives in SME's tiles.
pub fn tile_memref(access: Op) -> Option<Value> {
    let (vector, memref_at) = accessed(access)?;
    let is_tile =
        matches!(vector.ty().lanes()[..], [rows, columns] if rows.is_scalable && columns.is_scalable);
    Some(access.operand(memref_at)).filter(|memref| is_tile && memref.ty().is_mem_ref())
}
