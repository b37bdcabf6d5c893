//! Mends the places where a pass that took `index` to have 64 bits meets one that knew it has 32.

use super::resize::{is_alike, resize};
use crate::failure::Failure;
use crate::ir::{Op, Value};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "resize-casts",
    reason: "A pass took `index` to have 64 bits. The casts that it left become truncations and extensions.",
    predicate: Predicate::ops(&[CAST])
        .that(|cast| resizable_origin(cast).is_some_and(|it| it.ty() != cast.result().ty())),
    stand_in: None,
    action: Action::Module(resize_all),
};

pub const CAST: &str = "builtin.unrealized_conversion_cast";

/// The first value of a chain of casts, if only the widths of its integers set it apart from the chain's end.
fn resizable_origin(cast: Op) -> Option<Value> {
    let end = cast.results().next()?;
    std::iter::successors(Some(end), |value| {
        value.definition().filter(|op| op.name() == CAST)?.operands().next()
    })
    .last()
    .filter(|&origin| origin != end && is_alike(origin.ty(), end.ty()))
}

fn resize_all(lowering: &mut Lowering) -> Result<(), Failure> {
    let casts = Predicate::ops(&[CAST]).find(lowering);
    for &cast in &casts {
        if let Some(origin) = resizable_origin(cast) {
            lowering
                .module
                .replace_uses(cast.result(), resize(origin, cast.result().ty(), lowering.builder(cast)));
        }
    }
    for cast in casts.into_iter().rev().filter(|cast| cast.results().all(|result| result.uses().is_empty())) {
        lowering.module.erase(cast);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_chain_of_casts_becomes_one_extension() {
        let source = "func.func @f(%x: i32) -> i64 {
              %index = builtin.unrealized_conversion_cast %x : i32 to index
              %r = builtin.unrealized_conversion_cast %index : index to i64
              return %r : i64
            }";
        assert_rewrites(&PASS, source, &["%0 = llvm.sext %arg0", "return %0"]);
    }
}
