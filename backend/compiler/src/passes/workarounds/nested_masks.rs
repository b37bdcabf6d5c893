//! `lower-vector-mask` replaces the mask that a transfer or a gather has with that of the `vector.mask` around it,
//! so lanes that only the first turns off are accessed.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/225244>

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "combine-masks",
    reason: "MLIR would drop the mask of an op inside `vector.mask`, so the outer mask takes it in.",
    predicate: Predicate::ops(&["vector.mask"]).that(|mask| inner_mask(mask).is_some()),
    stand_in: None,
    action: Action::Rewrite(combine),
};

fn inner_mask(outer: Op) -> Option<Value> {
    let masked = *outer.children().first()?;
    let (base_at, after_indices) = match masked.name() {
        "vector.transfer_read" | "vector.gather" => (0, 1),
        "vector.transfer_write" => (1, 0),
        _ => return None,
    };
    let rank = masked.operand(base_at).ty().shape()?.sizes?.len();
    masked
        .operands()
        .nth(base_at + 1 + rank + after_indices)
        .filter(|mask| mask.ty() == outer.operand(0).ty())
}

fn combine(outer: Op, builder: Builder) {
    let inner = inner_mask(outer).expect("it was found so");
    outer.set_operand(0, builder.binary("arith.andi", outer.operand(0), inner));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, rewritten};

    #[test]
    fn the_outer_mask_takes_in_the_inner() {
        let source = "func.func @f(%m: memref<4xf32>, %i: index, %v: vector<4xf32>, %a: vector<4xi1>, %b: vector<4xi1>) {
              vector.mask %a { vector.transfer_write %v, %m[%i], %b : vector<4xf32>, memref<4xf32> } : vector<4xi1>
              return
            }";
        assert_holds(&rewritten(&PASS, source), &["%0 = arith.andi %arg3, %arg4", "vector.mask %0"]);
    }
}
