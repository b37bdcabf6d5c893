//! What a loop's body puts on the stack ends with the iteration, but MLIR never gives it back, so a long loop
//! overflows the stack. `convert-vector-to-scf` makes such buffers unasked.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/223187>

use melior::ir::TypeLike;

use crate::entry::functions;
use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "reuse-loop-stack",
    reason: "A stack buffer in a loop would be allocated anew on every iteration. One of a fixed size moves to the \
             start of the function, and for the others the loop restores the stack.",
    predicate: Predicate::ops(&["memref.alloca", "memref.cast"]).that(|op| owning_loop(op).is_some()),
    stand_in: None,
    action: Action::Rewrite(reuse),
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

fn reuse(op: Op, builder: Builder) {
    let function = op.ancestors().find(|&outer| functions::is_function(outer));
    match function.filter(|_| op.operands().next().is_none()) {
        Some(function) => op.move_before(function.children()[0]),
        None => restore_stack(owning_loop(op).expect("it was found so").children(), builder),
    }
}

fn restore_stack(body: Vec<Op>, builder: Builder) {
    const SAVE: &str = "llvm.intr.stacksave";
    let (first, last) = (body[0], body[body.len() - 1]);
    if first.name() != SAVE {
        let builder = builder.before(first);
        let saved = builder.value(SAVE, &[], builder.ty("!llvm.ptr"), &[]);
        builder.before(last).op("llvm.intr.stackrestore", &[saved], &[], &[]);
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_buffer_of_fixed_size_leaves_the_loop() {
        let source = "func.func @f(%n: index) {
              scf.for %i = %n to %n step %n { %m = memref.alloca() : memref<4xf32> }
              return
            }";
        assert_rewrites(&PASS, source, &["memref.alloca", "scf.for"]);
    }
}
