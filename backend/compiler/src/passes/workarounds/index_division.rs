//! `convert-index-to-llvm` expands a rounding division into two, of which the unused one can overflow and trap.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/215696>

use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "index-division-to-arith",
    reason: "MLIR's expansion of these divisions overflows for the largest and smallest index, and arith's does not.",
    predicate: Predicate::ops(&["index.ceildivs", "index.floordivs"]),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(division: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let name = if division.name() == "index.ceildivs" { "arith.ceildivsi" } else { "arith.floordivsi" };
    builder.binary(name, division.operand(0), division.operand(1))
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_becomes_the_op_of_arith() {
        let source = "func.func @f(%x: index, %y: index) -> index {
              %r = index.ceildivs %x, %y
              return %r : index
            }";
        assert_rewrites(&PASS, source, &["arith.ceildivsi"]);
    }
}
