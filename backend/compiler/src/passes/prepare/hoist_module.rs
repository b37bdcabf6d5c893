//! Makes the nested module that holds the entry the outermost one.

use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "hoist-module",
    reason: "Only the outermost module is translated, so the one that holds the entry takes its place.",
    predicate: Predicate::search(inner_module),
    stand_in: None,
    action: Action::Rewrite(hoist),
};

fn inner_module<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let holder = index.lowering.entry_op().and_then(Op::parent);
    holder.filter(|module| module.parent().is_some()).into_iter().collect()
}

/// A call cannot leave its module, so nothing outside it is needed.
fn hoist(inner: Op, builder: Builder) {
    let outside = inner.ancestors().last().expect("it is nested").children();
    inner.children().into_iter().for_each(|op| op.move_before(outside[0]));
    outside.into_iter().for_each(|op| builder.erase(op));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_entry_ends_up_in_the_outermost_module() {
        let source = "module { func.func private @other() module @inner { func.func @f() { return } } }";
        assert_rewrites(&PASS, source, &["module {\n  func.func @f"]);
    }
}
