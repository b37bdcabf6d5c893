//! `linalg.softmax`, which no stock pass lowers.

use super::script;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "decompose-softmax",
    reason: "linalg.softmax has no loops of its own. `transform.structured.decompose_interface` turns it into \
             generic ops.",
    predicate: Predicate::ops(&["linalg.softmax"]),
    stand_in: None,
    action: Action::Module(|lowering| script::apply(lowering, include_str!("softmax.mlir"))),
};

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_becomes_a_maximum_exponentials_and_a_quotient() {
        let source = "func.func @f(%t: tensor<2x4xf32>) -> tensor<2x4xf32> {
              %r = linalg.softmax dimension(1) ins(%t : tensor<2x4xf32>) outs(%t : tensor<2x4xf32>)
                -> tensor<2x4xf32>
              return %r : tensor<2x4xf32>
            }";
        assert_rewrites(&PASS, source, &["arith.maxnumf", "math.exp", "arith.divf"]);
    }
}
