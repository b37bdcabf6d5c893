//! Questions about vector ops that several passes ask.

use melior::ir::TypeLike;

use crate::ir::{Op, TypeExt, Value};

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

pub fn enclosing_mask(op: Op) -> Option<Op> {
    op.parent().filter(|parent| parent.name() == "vector.mask")
}

/// For each dimension of a transfer's vector, the memref's dimension that it runs along. `None` for a broadcast.
pub fn map_results(transfer: Op) -> Vec<Option<usize>> {
    let map = transfer.attribute("permutation_map").map(|map| map.to_string()).unwrap_or_default();
    let results = map.rsplit('(').next().unwrap_or_default().trim_end_matches([')', '>']);
    results.split(", ").map(|result| result.strip_prefix('d')?.parse().ok()).collect()
}

/// The memref of an access whose vector has two scalable dimensions, and so lives in SME's tiles.
pub fn tile_memref(access: Op) -> Option<Value> {
    let (vector, memref_at) = accessed(access)?;
    let is_tile =
        matches!(vector.ty().lanes()[..], [rows, columns] if rows.is_scalable && columns.is_scalable);
    Some(access.operand(memref_at)).filter(|memref| is_tile && memref.ty().is_mem_ref())
}
