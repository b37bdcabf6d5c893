//! Bounds checks. MLIR has them for memref ops; a vector access gets them from scalar loads of its two ends.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::rules::Step;
use super::{Internal, Lowering, planner};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

pub const CHECKS: &str = "generate-runtime-verification{verbose-level=0}";
pub const REASON: &str = "Each access and view gets a bounds check.";

pub static PROBES: Internal = Internal {
    name: "probe-vector-accesses",
    reason: "MLIR checks no vector access, so each gets loads of its first and last element, which it does check.",
    stand_in: None,
    run: probe_all,
};

/// Whether a memref's bounds are lost after this pass.
pub fn ends_accesses(pass: &Pass) -> bool {
    ["convert-to-llvm", "convert-vector-to-llvm", "finalize-memref-to-llvm"].contains(&pass.name.as_str())
}

/// Puts the checks into the user's own pipeline.
pub fn add_checks(lowering: &mut Lowering) -> Result<(), Status> {
    [Step::Internal(&PROBES), Step::Passes(CHECKS)]
        .iter()
        .try_for_each(|step| planner::run(step, REASON, lowering))
}

fn probe_all(lowering: &mut Lowering) -> Result<(), Status> {
    lowering.has_checks = true;
    for op in lowering.root().descendants() {
        match op.name() {
            "vector.load" | "vector.transfer_read" => probe(op, op.result(), 0, lowering.before(op)),
            "vector.store" | "vector.transfer_write" => probe(op, op.operand(0), 1, lowering.before(op)),
            _ => None,
        };
    }
    Ok(())
}

/// `None` if the access may rightly reach past the memref, or its extent is not known.
fn probe(access: Op, vector: Value, base_at: usize, builder: Builder) -> Option<()> {
    let base = access.operand(base_at);
    let memref = base.ty().shape().filter(|_| base.ty().is_mem_ref())?;
    let rank = memref.sizes?.len();
    let lanes: Vec<u64> = vector.ty().shape()?.sizes?.into_iter().flatten().collect();
    if access.name().starts_with("vector.transfer") {
        // The operands after the indices are a read's padding, or a mask.
        let is_masked = access.operands().count() > rank + 2;
        let is_row = access
            .attribute("permutation_map")?
            .to_string()
            .ends_with(&format!("-> (d{})>", rank.checked_sub(1)?));
        (!is_masked && is_row && access.attribute("in_bounds")?.to_string() == "[true]").then_some(())?;
    }
    let mut operands: Vec<Value> = access.operands().skip(base_at).take(1 + rank).collect();
    builder.value("memref.load", &operands, memref.element, &[]);
    if !memref.element.is_vector() && !vector.ty().is_scalable() {
        for (index, lanes) in operands[1..].iter_mut().rev().zip(lanes.into_iter().rev()) {
            *index = builder.binary("arith.addi", *index, builder.constant("arith", lanes - 1, index.ty()));
        }
        builder.value("memref.load", &operands, memref.element, &[]);
    }
    Some(())
}
