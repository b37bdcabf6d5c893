//! `vector.print` of floats under 16 bits.

use crate::ir::TypeExt;
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "widen-printed-floats",
    reason: "The runtime prints no float under 16 bits, so it is extended to f32 first.",
    predicate: Predicate::ops(&["vector.print"])
        .that(|print| print.operands().any(|value| value.ty().has_small_floats())),
    stand_in: None,
    action: Action::Rewrite(|print, builder| {
        print.set_operand(0, builder.convert_float(print.operand(0), builder.ty("f32")))
    }),
};

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_small_float_is_printed_as_an_f32() {
        let source = "func.func @f(%x: f8E5M2) {
              vector.print %x : f8E5M2
              return
            }";
        assert_rewrites(&PASS, source, &["arith.extf", "vector.print %0 : f32"]);
    }
}
