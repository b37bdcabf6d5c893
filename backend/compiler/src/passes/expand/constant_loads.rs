//! `ml_program.global_load_const`, which no stock pass lowers.

use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-constant-loads",
    reason: "ml_program.global_load can be bufferized, and global_load_const cannot.",
    predicate: Predicate::ops(&["ml_program.global_load_const"]),
    stand_in: None,
    action: Action::Replace(expand),
};

fn expand<'m>(load: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let global = load.attribute("global").expect("the verifier has seen it");
    builder.value("ml_program.global_load", &[], load.result().ty(), &[("global", global)])
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_becomes_a_plain_load() {
        let source = "ml_program.global private @g(dense<1> : tensor<2xi32>) : tensor<2xi32>
            func.func @f() -> tensor<2xi32> {
              %r = ml_program.global_load_const @g : tensor<2xi32>
              return %r : tensor<2xi32>
            }";
        assert_rewrites(&PASS, source, &["ml_program.global_load @g"]);
    }
}
