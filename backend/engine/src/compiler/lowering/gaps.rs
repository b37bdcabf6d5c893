//! Ops that no stock pass lowers, and that are easily said with others.

use mlirplay_model::event::Status;

use super::census::Sign;
use super::{Internal, Lowering};

pub static CONSTANT_LOADS: Internal = Internal {
    name: "expand-constant-loads",
    reason: "ml_program.global_load can be bufferized, and global_load_const cannot.",
    stand_in: None,
    run: expand_constant_loads,
};

pub static SINCOS: Internal = Internal {
    name: "split-sincos",
    reason: "MLIR lowers math.sincos on a vector of several dimensions to invalid IR, so it becomes a sine and a cosine.",
    stand_in: None,
    run: split_sincos,
};

pub static SHAPES: Internal = Internal {
    name: "canonicalize-shape-ops",
    reason: "Some shape ops are lowered only by their canonicalization patterns. These run, and no others.",
    stand_in: Some("canonicalize"),
    run: |lowering| {
        lowering.module.canonicalize_dialect("shape");
        Ok(())
    },
};

fn split_sincos(lowering: &mut Lowering) -> Result<(), Status> {
    for both in lowering.find(Sign::Op("math.sincos")) {
        for (result, name) in both.results().zip(["math.sin", "math.cos"]) {
            result.replace_uses(lowering.before(both).cast(name, both.operand(0), result.ty()));
        }
        both.erase();
    }
    Ok(())
}

fn expand_constant_loads(lowering: &mut Lowering) -> Result<(), Status> {
    for load in lowering.find(Sign::Op("ml_program.global_load_const")) {
        let global = load.attribute("global").expect("the verifier has seen it").to_string();
        load.replace_with(lowering.before(load).value(
            "ml_program.global_load",
            &[],
            load.result().ty(),
            &[("global", &global)],
        ));
    }
    Ok(())
}
