//! LLVM folds a constant's bitcast wrongly unless one vector's lane count divides the other's.
//!
//! Upstream: <https://github.com/llvm/llvm-project/issues/179626>

use crate::ir::{Builder, Op, Type, TypeExt};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "split-uneven-bitcasts",
    reason: "LLVM miscompiles a bitcast of a constant whose lanes straddle the result's, so it goes lane by lane.",
    predicate: Predicate::ops(&["llvm.bitcast"]).that(is_uneven),
    stand_in: None,
    action: Action::Rewrite(|bitcast, builder| _ = split(bitcast, builder)),
};

fn lanes(ty: Type) -> Option<u64> {
    ty.shape().filter(|_| !ty.is_scalable())?.sizes?.first().copied()?
}

fn is_uneven(bitcast: Op) -> bool {
    let counts = lanes(bitcast.operand(0).ty()).zip(lanes(bitcast.result().ty()));
    counts.is_some_and(|(from, to)| from % to != 0 && to % from != 0)
}

fn split(bitcast: Op, builder: Builder) -> Option<()> {
    let to = bitcast.result().ty();
    let (count, bits) = (lanes(to)?, u64::from(to.scalar().float_bits().or(to.scalar().integer_bits())?));
    let lane_type = builder.ty(&format!("i{bits}"));
    let whole = builder.cast("llvm.bitcast", bitcast.operand(0), builder.ty(&format!("i{}", count * bits)));
    let mut vector = builder.llvm_poison(to.with_element(lane_type));
    for at in 0..count {
        let shifted = builder.binary("llvm.lshr", whole, builder.llvm_constant(at * bits, whole.ty()));
        let operands = [
            vector,
            builder.cast("llvm.trunc", shifted, lane_type),
            builder.llvm_constant(at, builder.ty("i32")),
        ];
        vector = builder.value("llvm.insertelement", &operands, vector.ty(), &[]);
    }
    builder.replace(bitcast, builder.cast("llvm.bitcast", vector, to));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_goes_by_way_of_one_integer() {
        let source = "llvm.func @f(%x: vector<3xi16>) -> vector<2xi24> {
              %r = llvm.bitcast %x : vector<3xi16> to vector<2xi24>
              llvm.return %r : vector<2xi24>
            }";
        assert_rewrites(&PASS, source, &["to i48", "llvm.lshr", "llvm.insertelement"]);
    }
}
