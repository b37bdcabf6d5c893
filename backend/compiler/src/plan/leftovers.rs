//! Explains the ops that a pipeline leaves behind.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline;

use super::rule::{Rule, Task};
use super::{bare_pointers, rules};
use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::expand::scalable_shapes;
use crate::passes::index32::resize_casts::{self, CAST};
use crate::passes::{Lowering, OpIndex};

const MAX_REPORTED: usize = 4;

const SCALABLE_SHAPES: &str = "Only a vector's last dimension can stay scalable. After vectorizing, a schedule usually applies the patterns \
    `vector.lower_masked_transfers`, `transfer_permutation_patterns`, `reduction_to_contract` and `lower_contraction`.";

/// The first op of each kind that LLVM would not take. A cast counts only when nothing else explains it.
pub fn find<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let is_own_intrinsic =
        |op: &Op| index.lowering.job.target.dialects.contains(&op.dialect()) && op.name().contains(".intr.");
    let translates = |op: &Op| {
        matches!(op.dialect(), "llvm" | "omp" | "ptr")
            || op.name() == "builtin.module"
            || is_own_intrinsic(op)
    };
    let mut left: Vec<Op> = index.kinds().into_iter().filter(|op| !translates(op)).collect();
    if left.len() > 1 {
        left.retain(|op| op.name() != CAST);
    }
    left
}

/// After the rules have done all that they can.
pub fn refuse_unlowerable(index: &OpIndex) -> Result<(), Failure> {
    let (Some(&op), lowering) = (find(index).first(), index.lowering) else { return Ok(()) };
    let why = bare_pointers::explain(lowering).unwrap_or_else(|| {
        let types: Vec<String> =
            op.operands().chain(op.results()).map(|value| value.ty().to_string()).collect();
        let message = match &types[..] {
            [from, to] if op.name() == CAST => {
                format!("a cast from {from} to {to} is left, and no other undoes it")
            }
            [] => format!("no pass of MLIR 22 lowers this {} to LLVM", op.name()),
            _ => format!("no pass of MLIR 22 lowers this {} on {} to LLVM", op.name(), types.join(", ")),
        };
        let is_misshapen = scalable_shapes::PASS.predicate.find_in(index).contains(&op);
        lowering.report.error_at(op, message).with_help(is_misshapen.then(|| SCALABLE_SHAPES.to_owned()))
    });
    Err(Failure::compile_error(why))
}

/// After the user's pipeline: what is left, in the order in which the rules would lower it.
pub fn explain(index: &OpIndex) -> Vec<Diagnostic> {
    let lowering = index.lowering;
    if let Some(why) = bare_pointers::explain(lowering) {
        return vec![why];
    }
    let left = find(index);
    if let Some(cast) = resize_casts::PASS.predicate.first_in(index).filter(|_| left.len() == 1) {
        let help = "Give every conversion to LLVM the same index-bitwidth.".to_owned();
        let why =
            Diagnostic::error("the passes disagree on the width of `index`, so their casts do not cancel");
        return vec![why.at(lowering.report.position(cast.location())).with_help(help)];
    }
    let mut reported: Vec<Op> = Vec::new();
    let mut explained = Vec::new();
    // A rule that runs only once adds to a program, or prunes it, and is not what lowers an op.
    for rule in
        rules::input().iter().chain(&rules::lowering(lowering.job.target)).filter(|rule| rule.max_runs > 1)
    {
        let is_left = |op: &Op| left.iter().any(|kind| kind.name() == op.name());
        if let Some(op) = rule.first_work(index).filter(|op| is_left(op) && !reported.contains(op)) {
            reported.push(op);
            explained.push(left_behind(op, lowering).with_help(advice(rule)));
        }
    }
    if explained.is_empty() {
        explained.extend(left.iter().map(|&op| left_behind(op, lowering)));
    }
    explained.truncate(MAX_REPORTED);
    explained
}

fn left_behind(op: Op, lowering: &Lowering) -> Diagnostic {
    let report = &lowering.report;
    let written = op.location().map(|at| report.source.name_at(report.source.offset(at)));
    // `return` is written for func.return.
    let origin = match written.filter(|written| written.contains('.') && *written != op.name()) {
        Some(written) => format!(", which a pass made from this {written},"),
        None => String::new(),
    };
    let message =
        format!("{}{origin} is still there after the pipeline, and LLVM does not know it", op.name());
    report.error_at(op, message)
}

fn advice(rule: &Rule) -> String {
    let names = |task: &Task| match task {
        Task::Stock(text) => {
            pipeline::parse(text).unwrap_or_default().into_iter().map(|pass| pass.name).collect()
        }
        Task::Internal(pass) => vec![pass.name.to_owned()],
        Task::Chosen(_) | Task::Check(_) => Vec::new(),
    };
    let names: Vec<String> = rule.tasks.iter().flat_map(names).collect();
    format!("Lower it with {}, after the pass that creates it. {}", names.join(", then "), rule.reason)
}
