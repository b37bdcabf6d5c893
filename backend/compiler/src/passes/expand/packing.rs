//! `linalg.pack` and `linalg.unpack`, which no stock pass lowers.

use super::script;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-pack-unpack",
    reason: "Packing cannot be bufferized. `transform.structured.lower_pack` and `lower_unpack` turn it into \
             padding, reshapes and transposes.",
    predicate: Predicate::ops(&["linalg.pack", "linalg.unpack"]),
    stand_in: None,
    action: Action::Module(|lowering| script::apply(lowering, include_str!("packing.mlir"))),
};

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_pack_becomes_a_reshape_and_a_transpose() {
        let source = "func.func @f(%t: tensor<4x2xf32>, %out: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
              %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %out
                : tensor<4x2xf32> -> tensor<2x2x2xf32>
              return %r : tensor<2x2x2xf32>
            }";
        assert_rewrites(&PASS, source, &["tensor.expand_shape", "linalg.transpose"]);
    }
}
