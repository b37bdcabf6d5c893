//! A `bufferization.to_tensor` without `restrict`, which bufferization refuses.

use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "copy-aliased-tensors",
    reason: "A to_tensor without `restrict` may share its memory, so the tensor is a copy of what the memref holds then.",
    predicate: Predicate::ops(&["bufferization.to_tensor"])
        .that(|op| op.attribute("restrict").is_none() && !op.result().uses().is_empty()),
    stand_in: None,
    action: Action::Rewrite(copy),
};

fn copy<'m>(op: Op<'m>, builder: Builder<'m>) {
    // Only the copy reads the tensor, before anything else can write to the memref.
    op.set_attribute("restrict", builder.attribute("unit"));
    op.result().retype(op.result().ty(), |shared| builder.after(op).copy(shared));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_users_get_a_copy() {
        let source = "func.func @f(%m: memref<2xf32>) -> tensor<2xf32> {
          %t = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
          return %t : tensor<2xf32>
        }";
        assert_rewrites(
            &PASS,
            source,
            &["restrict", "%1 = bufferization.alloc_tensor() copy(%0)", "return %1"],
        );
    }
}
