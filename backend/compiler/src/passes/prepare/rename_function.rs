//! Renames a function of the program's that has the name of one which passes call in libm.

use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::workarounds::call_libm::LIBM_OPS;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "rename-function",
    reason: "A function has the name of one in libm, and would be called in its place.",
    predicate: Predicate::ops(&["func.func"])
        .that(|it| it.has_body() && it.symbol().is_some_and(|name| is_in_libm(&name))),
    stand_in: None,
    action: Action::Module(rename_all),
};

/// Whether a function of this name would be called in the place of libm's.
fn is_in_libm(name: &str) -> bool {
    let suffix = |op: &&str| name.strip_prefix(&op["math.".len()..]);
    LIBM_OPS.iter().filter_map(suffix).any(|suffix| ["", "f", "l", "f128"].contains(&suffix))
}

fn rename_all(lowering: &mut Lowering) -> Result<(), Failure> {
    let (mut entry, mut linked) = (lowering.entry.take(), std::mem::take(&mut lowering.linked));
    for function in PASS.predicate.find(lowering) {
        let old = function.symbol().unwrap_or_default();
        let taken: Vec<_> = lowering.root().children().into_iter().filter_map(Op::symbol).collect();
        let mut new = format!("{old}_");
        while taken.iter().any(|name| *name == new) {
            new.push('_');
        }
        function.rename(&new);
        let followed = entry.iter_mut().chain(linked.iter_mut().map(|it| &mut it.current));
        followed.filter(|it| it.name == old).for_each(|it| it.name.clone_from(&new));
    }
    (lowering.entry, lowering.linked) = (entry, linked);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn its_calls_follow_it() {
        let source = "func.func @erff(%x: f32) -> f32 { return %x : f32 }
            func.func @f(%x: f32) -> f32 {
              %r = call @erff(%x) : (f32) -> f32
              return %r : f32
            }";
        assert_rewrites(&PASS, source, &["func.func @erff_", "call @erff_"]);
    }
}
