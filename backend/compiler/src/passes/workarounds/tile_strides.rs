//! `convert-vector-to-arm-sme` moves a tile's rows as if the memref's last stride were 1, whatever it is.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/VectorToArmSME/VectorToArmSME.cpp>

use crate::failure::Failure;
use crate::ir::{CmpiPredicate, Op, TypeExt};
use crate::passes::vectors::tile_memref;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "check-tile-strides",
    reason: "MLIR ignores the last stride of a memref that a tile is moved to or from, so any but 1 is refused.",
    predicate: Predicate::ops(&["vector.transfer_read", "vector.transfer_write"])
        .that(|transfer| last_stride(transfer).is_some_and(|stride| stride != Some(1))),
    stand_in: None,
    action: Action::Module(check_all),
};

const REFUSAL: &str = "an SME tile cannot be moved to or from a memref whose last stride is not 1";

/// The inner `None` stands for `?`.
fn last_stride(transfer: Op) -> Option<Option<i64>> {
    tile_memref(transfer)?.ty().strides()?.1.pop()
}

fn check_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for transfer in PASS.predicate.find(lowering) {
        if last_stride(transfer).flatten().is_some() {
            return Err(Failure::unsupported(lowering.report.error_at(transfer, REFUSAL.to_owned())));
        }
        let (builder, memref) = (lowering.builder(transfer), tile_memref(transfer).expect("it was found so"));
        let stride = builder.strided_metadata(memref).pop().expect("a tile's memref has strides");
        builder.assert(builder.compare(CmpiPredicate::Eq, stride, builder.constant(1, stride.ty())), REFUSAL);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, assert_ignores, rewritten};

    fn store(strides: &str) -> String {
        let memref = format!("memref<?x?xf32, strided<{strides}>>");
        format!(
            "func.func @f(%t: vector<[4]x[4]xf32>, %m: {memref}, %i: index) {{
               vector.transfer_write %t, %m[%i, %i] : vector<[4]x[4]xf32>, {memref}
               return
             }}"
        )
    }

    #[test]
    fn a_stride_that_is_not_known_is_checked_at_run_time() {
        assert_holds(
            &rewritten(&PASS, &store("[?, ?]")),
            &["%strides#1", "cf.assert", "vector.transfer_write"],
        );
        assert_ignores(&PASS, &store("[?, 1]"));
    }
}
