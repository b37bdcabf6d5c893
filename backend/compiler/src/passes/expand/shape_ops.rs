//! The `shape` ops that `convert-shape-to-std` does not lower.

use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "canonicalize-shape-ops",
    reason: "Some shape ops are lowered only by their canonicalization patterns. These run, and no others.",
    predicate: Predicate::dialects(&["shape"]),
    stand_in: Some("canonicalize"),
    action: Action::Module(|lowering| {
        lowering.module.canonicalize_dialect("shape");
        Ok(())
    }),
};

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_shape_of_a_static_tensor_becomes_a_constant() {
        let source = "func.func @f(%t: tensor<2x3xf32>) -> index {
              %s = shape.shape_of %t : tensor<2x3xf32> -> tensor<2xindex>
              %r = shape.rank %s : tensor<2xindex> -> index
              return %r : index
            }";
        assert_rewrites(&PASS, source, &["arith.constant 2 : index"]);
    }
}
