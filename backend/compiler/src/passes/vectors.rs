//! Questions about vector ops that several passes ask.

use crate::ir::{Op, Value};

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
