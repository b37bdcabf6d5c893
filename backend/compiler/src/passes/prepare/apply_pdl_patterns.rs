//! Applies the user's own rewrites: the PDL patterns in a nested `module @patterns`.

use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "apply-pdl-patterns",
    reason: "The PDL patterns of `module @patterns` rewrite the program, and that module is dropped.",
    predicate: Predicate::search(|index| patterns(index.lowering.root()).into_iter().collect()),
    stand_in: None,
    action: Action::Module(apply),
};

pub fn patterns(root: Op) -> Option<Op> {
    root.children()
        .into_iter()
        .find(|op| op.name() == "builtin.module" && op.symbol().as_deref() == Some("patterns"))
}

fn apply(lowering: &mut Lowering) -> Result<(), Failure> {
    let Lowering { module, report, .. } = lowering;
    let Some(nested) = patterns(module.root()) else { return Ok(()) };
    let is_native = |op: &Op| {
        op.name().contains(".apply_native_") || op.name() == "pdl.rewrite" && op.text("name").is_some()
    };
    if let Some(native) = nested.descendants().into_iter().find(is_native) {
        let message = format!("{} calls C++ that the playground does not have", native.name());
        return Err(Failure::compile_error(report.error_at(native, message)));
    }
    let endless = report.error_at(nested, "the patterns never stop rewriting");
    if !module.apply_patterns(patterns) {
        let help = "A pattern probably matches what it, or another one, has just created.".to_owned();
        return Err(Failure::compile_error(endless.with_help(help)));
    }
    report.require(module.verify(), "the patterns made IR that is not valid")
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_pattern_rewrites_an_unknown_op() {
        let source = r#"module @patterns {
              pdl.pattern : benefit(1) {
                %type = pdl.type
                %x = pdl.operand
                %same = pdl.operation "mine.same"(%x : !pdl.value) -> (%type : !pdl.type)
                pdl.rewrite %same { pdl.replace %same with (%x : !pdl.value) }
              }
            }
            func.func @f(%x: i32) -> i32 {
              %r = "mine.same"(%x) : (i32) -> i32
              return %r : i32
            }"#;
        assert_rewrites(&PASS, source, &["return %arg0"]);
    }
}
