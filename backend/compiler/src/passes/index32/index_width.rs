//! Tells the passes that read the data layout how wide `index` is.

use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "set-index-width",
    reason: "`index` has 32 bits on wasm32, so the module gets the attributes \
             `dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>, llvm.data_layout = \"p:32:32\"`.",
    predicate: Predicate::search(|index| vec![index.lowering.root()]).only_if(is_32_bit),
    stand_in: None,
    action: Action::Rewrite(set_width),
};

pub fn is_32_bit(lowering: &Lowering) -> bool {
    lowering.job.target.index_bits() == 32
}

fn set_width(module: Op, builder: Builder) {
    module.set_attribute("dlti.dl_spec", builder.attribute("#dlti.dl_spec<index = 32 : i64>"));
    module.set_attribute("llvm.data_layout", builder.attribute("\"p:32:32\""));
}

#[cfg(test)]
mod tests {
    use mlirplay_targets::Target;

    use super::PASS;
    use crate::testing::{assert_holds, assert_ignores, rewritten_on};

    #[test]
    fn only_a_32_bit_target_gets_the_layout() {
        let source = "func.func @f() { return }";
        assert_holds(&rewritten_on(Target::Wasm32, &PASS, source), &["index = 32", "p:32:32"]);
        assert_ignores(&PASS, source);
    }
}
