//! Bounds checks. MLIR has them for memref ops, and these are the ones for vector accesses.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::Sign;
use super::rules::Step;
use super::{Internal, Lowering, blocks, planner};
use crate::compiler::mlir::{Builder, Op, Predicate, TypeExt, Value};

pub const SIGNS: &[Sign] = &[Sign::Dialect("memref"), Sign::Dialect("vector")];
pub const CHECKS: &str = "generate-runtime-verification{verbose-level=0}";
pub const REASON: &str = "Each access and view gets a bounds check.";

pub static PROBES: Internal = Internal {
    name: "probe-vector-accesses",
    reason: "MLIR checks no vector access. Each gets loads of its two ends, which it does check, or an assertion.",
    stand_in: None,
    run: probe_all,
};

/// Whether `pass`, coming right after `previous`, turns the probes into checks.
pub fn are_completed_by(pass: &Pass, previous: Option<&Pass>) -> bool {
    let is_on_module = pass.nesting.as_ref().is_none_or(Vec::is_empty);
    CHECKS.split('{').next() == Some(&pass.name)
        && is_on_module
        && previous.is_some_and(|it| it.name == PROBES.name)
}

/// Whether a checked run still lacks its checks, and `pass` is about to lose the bounds of its memrefs.
pub fn are_due_before(pass: &Pass, lowering: &Lowering) -> bool {
    let conversions = ["convert-to-llvm", "convert-vector-to-llvm", "finalize-memref-to-llvm"];
    lowering.job.checked
        && !lowering.has_checks
        && conversions.contains(&pass.name.as_str())
        && planner::take_census(lowering).count(SIGNS) > 0
}

/// Puts the checks into the user's own pipeline.
pub fn add_checks(lowering: &mut Lowering) -> Result<(), Status> {
    [Step::Internal(&PROBES), Step::Passes(CHECKS)]
        .iter()
        .try_for_each(|step| planner::run(step, REASON, lowering))
}

fn probe_all(lowering: &mut Lowering) -> Result<(), Status> {
    for op in lowering.root().descendants() {
        probe(op, lowering.before(op));
    }
    Ok(())
}

/// `None` if the op is no vector access, or one that may rightly reach past the memref.
fn probe(access: Op, builder: Builder) -> Option<()> {
    let (vector, base_at) = blocks::accessed(access)?;
    let base = access.operand(base_at);
    let memref = base.ty().shape().filter(|_| base.ty().is_mem_ref())?;
    let rank = memref.sizes?.len();
    let mut cell: Vec<Value> = access.operands().skip(base_at).take(1 + rank).collect();
    let after: Vec<Value> = access.operands().skip(base_at + 1 + rank).collect();
    let (offsets, mask) = match access.name() {
        "vector.load" | "vector.store" => (None, None),
        "vector.maskedload" | "vector.maskedstore" => (None, Some(after[0])),
        // Their offsets count across rows.
        "vector.gather" | "vector.scatter" => (rank == 1).then_some((Some(after[0]), Some(after[1])))?,
        _ => {
            let is_row = access
                .attribute("permutation_map")?
                .to_string()
                .ends_with(&format!("-> (d{})>", rank.checked_sub(1)?));
            let mask = after.get(usize::from(access.name() == "vector.transfer_read")).copied();
            (is_row && access.attribute("in_bounds")?.to_string() == "[true]").then_some((None, mask))?
        }
    };
    if let Some(mask) = mask {
        return check_lanes(&cell, offsets, mask, builder);
    }
    builder.value("memref.load", &cell, memref.element, &[]);
    if !memref.element.is_vector() && !vector.ty().is_scalable() {
        let lanes = vector.ty().shape()?.sizes?.into_iter().flatten();
        for (index, lanes) in cell[1..].iter_mut().rev().zip(lanes.rev()) {
            *index = builder.binary("arith.addi", *index, builder.constant("arith", lanes - 1, index.ty()));
        }
        builder.value("memref.load", &cell, memref.element, &[]);
    }
    Some(())
}

/// Asserts that each lane that is on lies within the last dimension. `cell` is the memref and its indices.
fn check_lanes(cell: &[Value], offsets: Option<Value>, mask: Value, builder: Builder) -> Option<()> {
    let (&[base, .., start], 1) = (cell, mask.ty().shape()?.sizes?.len()) else { return None };
    let (index, indices) = (start.ty(), mask.ty().with_element(start.ty()));
    let offsets = match offsets {
        Some(offsets) if offsets.ty() == indices => offsets,
        Some(offsets) => builder.cast("arith.index_cast", offsets, indices),
        None => builder.value("vector.step", &[], indices, &[]),
    };
    let length =
        builder.value("memref.dim", &[base, builder.constant("arith", cell.len() - 2, index)], index, &[]);
    let [starts, lengths] = [start, length].map(|scalar| builder.cast("vector.broadcast", scalar, indices));
    let positions = builder.binary("arith.addi", starts, offsets);
    let is_within = builder.compare(Predicate::UnsignedLess, positions, lengths);
    let is_fine = builder.value(
        "arith.select",
        &[mask, is_within, builder.constant("arith", 1, mask.ty())],
        mask.ty(),
        &[],
    );
    let holds =
        builder.value("vector.reduction", &[is_fine], mask.ty().scalar(), &[("kind", "#vector.kind<and>")]);
    builder.op(
        "cf.assert",
        &[holds],
        &[],
        &[("msg", "\"out-of-bounds access by a lane that is not masked off\"")],
    );
    Some(())
}
