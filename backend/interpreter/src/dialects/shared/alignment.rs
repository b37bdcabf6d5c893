//! Holds an op to the alignment that it promises.

use crate::ir::Op;
use crate::machine::Action;
use crate::resolver::{Resolved, action, registers};

/// Puts the check in front of `run`, if the op makes such a promise. Only the offset within the allocation is known.
pub fn checked(op: &Op, run: Action) -> Resolved {
    let is_promise = op.has("alignment") && !op.name.contains("alloc") && !op.operands.is_empty();
    let at = op.operands.iter().position(|it| it.ty.is_memref() && it.ty.element().is_number());
    // A gather's alignment is that of each lane.
    let Some(at) = at.filter(|_| is_promise && !matches!(op.mnemonic(), "gather" | "scatter")) else {
        return Ok(run);
    };
    let (memref, alignment, bits) = (op.operand(at), op.integer("alignment"), op.operands[at].ty.bits());
    let (size, following) =
        (i64::from(bits.div_ceil(8).next_power_of_two()), registers(&op.operands[at + 1..]));
    action(move |m| {
        let memref = m.memref(memref)?;
        let index = m.indices(&following[..following.len().min(memref.layout.sizes.len())])?;
        let bytes = memref.layout.position(&index).wrapping_mul(size).wrapping_add(memref.start);
        if bytes % alignment != 0 {
            return m.fault(format!(
                "misaligned access: this is {bytes} bytes into its buffer, and promises an alignment of {alignment}"
            ));
        }
        run(m)
    })
}
