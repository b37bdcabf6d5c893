//! Works round LLVM 22, which folds a constant's bitcast wrongly unless one vector's lane count divides the other's.

use mlirplay_model::event::Status;

use crate::compiler::lowering::census::Sign;
use crate::compiler::lowering::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt};

pub const SIGN: Sign = Sign::Where(&["llvm.bitcast"], is_uneven);

pub static STEP: Internal = Internal {
    name: "split-uneven-bitcasts",
    reason: "LLVM miscompiles a bitcast of a constant whose lanes straddle the result's, so it goes lane by lane.",
    stand_in: None,
    run: split_all,
};

fn lanes(ty: Type) -> Option<u64> {
    ty.shape().filter(|_| !ty.is_scalable())?.sizes?.first().copied()?
}

fn is_uneven(bitcast: Op) -> bool {
    let counts = lanes(bitcast.operand(0).ty()).zip(lanes(bitcast.result().ty()));
    counts.is_some_and(|(from, to)| from % to != 0 && to % from != 0)
}

fn split_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.find(SIGN) {
        split(op, lowering.before(op));
    }
    Ok(())
}

fn split(bitcast: Op, builder: Builder) -> Option<()> {
    let to = bitcast.result().ty();
    let (count, bits) = (lanes(to)?, u64::from(to.scalar().float_bits().or(to.scalar().integer_bits())?));
    let lane_type = builder.ty(&format!("i{bits}"));
    let whole = builder.cast("llvm.bitcast", bitcast.operand(0), builder.ty(&format!("i{}", count * bits)));
    let mut vector = builder.value("llvm.mlir.poison", &[], to.with_element(lane_type), &[]);
    for at in 0..count {
        let shifted = builder.binary("llvm.lshr", whole, builder.constant("llvm", at * bits, whole.ty()));
        let operands = [
            vector,
            builder.cast("llvm.trunc", shifted, lane_type),
            builder.constant("llvm", at, builder.ty("i32")),
        ];
        vector = builder.value("llvm.insertelement", &operands, vector.ty(), &[]);
    }
    bitcast.replace_with(builder.cast("llvm.bitcast", vector, to));
    Some(())
}
