//! Checks each structured op once, so that the loops which it becomes need no checks of their own.

use std::collections::HashSet;

use melior::ir::TypeLike;

use super::scan::{declare, scan};
use crate::failure::Failure;
use crate::ir::{CHECK_MARK, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "check-structured-ops",
    reason: "The sizes and operands of a structured op are checked once, and not for each element.",
    predicate: Predicate::dialects(&["linalg"]).that(is_unchecked).only_if(|it| it.job.with_checks),
    stand_in: None,
    action: Action::Module(check_all),
};

fn is_unchecked(op: Op) -> bool {
    op.has_body() && !op.is_checked() && op.operands().all(|operand| !operand.ty().is_tensor())
}

fn check_all(lowering: &mut Lowering) -> Result<(), Failure> {
    let frees = lowering
        .root()
        .descendants()
        .iter()
        .any(|op| op.name().contains("alloc") && op.results().count() == 0);
    // Whatever went into these from uninitialised memory has been reported where it was read.
    let mut written = HashSet::new();
    for op in PASS.predicate.find(lowering) {
        let is_static =
            |value: Value| value.ty().shape().and_then(|it| it.sizes).is_none_or(|it| !it.contains(&None));
        if !op.operands().all(is_static) {
            op.verify_at_run_time(&format!("{CHECK_MARK}the sizes do not match: "));
        }
        let (arguments, operands) = (op.arguments(), Vec::from_iter(op.operands()));
        for (at, &operand) in operands.iter().enumerate().filter(|(_, it)| it.ty().is_mem_ref()) {
            let is_used = arguments.get(at).is_some_and(|argument| !argument.uses().is_empty());
            let is_constant = operand.definition().is_some_and(|it| it.name() == "memref.get_global");
            let is_read = is_used && !is_constant && !written.contains(&operand);
            if is_read || frees {
                scan(op, operand, is_read, lowering.builder(op));
            }
        }
        if op.parent().is_some_and(|parent| parent.name() == "func.func") && covers_its_output(op) {
            written.extend(operands.last().copied());
        }
        op.mark_checked();
    }
    declare(lowering.root(), lowering.builder(lowering.root()));
    Ok(())
}

/// Only a generic op can have a map that leaves out a part of its output, as that of a diagonal does.
fn covers_its_output(op: Op) -> bool {
    op.name() != "linalg.generic" || op.last_map_is_permutation()
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_with_checks;

    #[test]
    fn the_loops_of_a_matmul_have_no_checks() {
        let ir = lowered_with_checks(
            "func.func @f(%a: memref<?x?xf32>, %c: memref<?x?xf32>) {
              linalg.matmul ins(%a, %a : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
              return
            }",
        );
        // A message is printed as its bytes, and a long one in hexadecimal.
        let has_message = |text: &str| {
            let hexadecimal: Vec<_> = text.bytes().map(|byte| format!("{byte:02X}")).collect();
            let decimal: Vec<_> = text.bytes().map(|byte| byte.to_string()).collect();
            ir.contains(&hexadecimal.concat()) || ir.contains(&decimal.join(", "))
        };
        assert!(has_message("the sizes do not match") && !has_message("out-of-bounds"), "{ir}");
    }
}
