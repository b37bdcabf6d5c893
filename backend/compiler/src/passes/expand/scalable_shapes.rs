//! LLVM has no type for a vector whose scalable dimension is not its last, though vectorizing makes such masks.

use crate::ir::{Type, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "canonicalize-vector-ops",
    reason: "Only the last dimension of a vector can stay scalable. The vector dialect's canonicalization patterns \
             remove the others from masks and transposes. These run, and no others.",
    predicate: Predicate::types(has_outer_scalable_dimension),
    stand_in: Some("canonicalize"),
    action: Action::Module(|lowering| {
        lowering.module.canonicalize_dialect("vector");
        Ok(())
    }),
};

fn has_outer_scalable_dimension(ty: Type) -> bool {
    ty.lanes().iter().rev().skip(1).any(|lanes| lanes.is_scalable)
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, assert_rewrites};

    #[test]
    fn a_transposed_mask_is_made_in_its_final_shape() {
        let source = "func.func @f(%m: index, %n: index) -> vector<2x[4]xi1> {
              %mask = vector.create_mask %m, %n : vector<[4]x2xi1>
              %r = vector.transpose %mask, [1, 0] : vector<[4]x2xi1> to vector<2x[4]xi1>
              return %r : vector<2x[4]xi1>
            }";
        assert_rewrites(&PASS, source, &["vector.create_mask %arg1, %arg0 : vector<2x[4]xi1>"]);
    }

    #[test]
    fn rows_of_scalable_length_need_nothing() {
        assert_ignores(&PASS, "func.func private @f(vector<2x[4]xf32>)");
    }
}
