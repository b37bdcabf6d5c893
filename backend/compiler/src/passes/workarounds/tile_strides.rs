//! MLIR's lowering to SME moves a tile's rows as if the memref's last stride were 1, whatever it is.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/VectorToArmSME/VectorToArmSME.cpp>

use melior::ir::TypeLike;

use crate::failure::Failure;
use crate::ir::{CmpiPredicate, Op, TypeExt, Value};
use crate::passes::vectors::tile_memref;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "check-tile-strides",
    reason: "MLIR ignores the last stride of a memref that a tile is moved to or from, so any but 1 is refused.",
    predicate: Predicate::dialects(&["vector", "arm_sme"])
        .that(|access| last_stride(access).is_some_and(|stride| stride != Some(1))),
    stand_in: None,
    action: Action::Module(check_all),
};

const REFUSAL: &str = "an SME tile cannot be moved to or from a memref whose last stride is not 1";

/// Every op of `arm_sme` that has a memref moves a tile or a slice of one.
fn moved_memref(access: Op) -> Option<Value> {
    match access.dialect() {
        "arm_sme" => access.operands().find(|operand| operand.ty().is_mem_ref()),
        _ => tile_memref(access),
    }
}

/// The inner `None` stands for `?`.
fn last_stride(access: Op) -> Option<Option<i64>> {
    moved_memref(access)?.ty().strides()?.1.pop()
}

fn check_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for access in PASS.predicate.find(lowering) {
        if last_stride(access).flatten().is_some() {
            return Err(Failure::unsupported(lowering.report.error_at(access, REFUSAL.to_owned())));
        }
        let (builder, memref) = (lowering.builder(access), moved_memref(access).expect("it was found so"));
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
