//! The kinds of `memref.atomic_rmw` that LLVM lacks: products, and on some targets any update of a narrow float.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-atomic-updates",
    reason: "LLVM has no such atomic update. A program runs on one thread, so a load and a store do the same.",
    predicate: Predicate::ops(&["memref.atomic_rmw"]).that(|update| {
        kind(update).starts_with("mul") || update.result().ty().float_bits().is_some_and(|bits| bits < 32)
    }),
    stand_in: None,
    action: Action::Replace(expand),
};

/// In the order of MLIR's numbers for them.
const KINDS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins",
    "minu", "mulf", "muli", "ori", "xori",
];

fn kind(update: Op) -> &'static str {
    KINDS[update.integer("kind").expect("the verifier has seen it") as usize]
}

fn expand<'m>(update: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    // The value, and then the memref and its indices.
    let mut operands: Vec<_> = update.operands().collect();
    let old = builder.value("memref.load", &operands[1..], update.result().ty(), &[]);
    if kind(update) != "assign" {
        operands[0] = builder.binary(&format!("arith.{}", kind(update)), old, operands[0]);
    }
    builder.op("memref.store", &operands, &[], &[]);
    old
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_product_becomes_a_load_and_a_store() {
        let source = "func.func @f(%x: f32, %m: memref<f32>) -> f32 {
              %r = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["%0 = memref.load", "arith.mulf", "memref.store", "return %0"]);
    }

    #[test]
    fn a_sum_is_left_to_llvm() {
        let source = "func.func @f(%x: f32, %m: memref<f32>) -> f32 {
              %r = memref.atomic_rmw addf %x, %m[] : (f32, memref<f32>) -> f32
              return %r : f32
            }";
        assert_ignores(&PASS, source);
    }
}
