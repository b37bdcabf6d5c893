//! What a loop's body puts on the stack ends with the iteration, but MLIR never gives it back, so a long loop
//! overflows the stack. `convert-vector-to-scf` makes such buffers unasked (223187).

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::Op;

pub const SIGN: Sign = Sign::Where(&["memref.alloca", "memref.cast"], |op| owning_loop(op).is_some());

pub static STEP: Internal = Internal {
    name: "reuse-loop-stack",
    reason: "A stack buffer in a loop would be allocated anew on every iteration. One of a fixed size moves to the \
             start of the function, and for the others the loop restores the stack.",
    stand_in: None,
    run: reuse_all,
};

/// The loop whose iteration is the lifetime of what `op` puts on the stack.
fn owning_loop(op: Op) -> Option<Op> {
    // A cast to an unranked memref keeps its descriptor there.
    let takes_stack = op.name() == "memref.alloca" || op.result().ty().is_unranked_mem_ref();
    let scope = op.ancestors().find(|outer| !matches!(outer.name(), "scf.if" | "scf.index_switch"))?;
    // With stock MLIR, a buffer that one iteration hands to the next stays valid.
    let hands_on_buffers =
        scope.results().any(|result| result.ty().is_mem_ref() || result.ty().is_unranked_mem_ref());
    let is_loop = matches!(scope.name(), "scf.for" | "scf.parallel" | "scf.forall");
    (takes_stack && is_loop && !hands_on_buffers).then_some(scope)
}

fn reuse_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SIGN) {
        let function = op.ancestors().find(|outer| matches!(outer.name(), "func.func" | "llvm.func"));
        match function.filter(|_| op.operands().next().is_none()) {
            Some(function) => op.move_before(function.children()[0]),
            None => restore_stack(owning_loop(op).expect("it was found so").children(), lowering),
        }
    }
    Ok(())
}

fn restore_stack(body: Vec<Op>, lowering: &Lowering) {
    const SAVE: &str = "llvm.intr.stacksave";
    let (first, last) = (body[0], body[body.len() - 1]);
    if first.name() != SAVE {
        let builder = lowering.before(first);
        let saved = builder.value(SAVE, &[], builder.ty("!llvm.ptr"), &[]);
        lowering.before(last).op("llvm.intr.stackrestore", &[saved], &[], &[]);
    }
}
