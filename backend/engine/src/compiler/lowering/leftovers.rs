//! Explains the ops that a pipeline leaves behind.

use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline;

use super::census::{Census, Sign, Trait};
use super::rules::{LOWERING, OPENING, Rule, Step, When};
use super::widths::CAST;
use super::{Lowering, bare};
use crate::compiler::mlir::Op;

const MAX_REPORTED: usize = 4;

/// The first op of each kind that LLVM would not take. A cast counts only when nothing else explains it.
pub fn find(census: &Census) -> Vec<Op> {
    let translates = |op: &Op| matches!(op.dialect(), "llvm" | "ptr") || op.name() == "builtin.module";
    let mut left: Vec<Op> = census.kinds().into_iter().filter(|op| !translates(op)).collect();
    if left.len() > 1 {
        left.retain(|op| op.name() != CAST);
    }
    left
}

/// After the rules have done all that they can.
pub fn refuse_unlowerable(census: &Census, lowering: &mut Lowering) -> Result<(), Status> {
    let Some(&op) = find(census).first() else { return Ok(()) };
    let why = bare::explain(lowering).unwrap_or_else(|| {
        let types: Vec<String> =
            op.operands().chain(op.results()).map(|value| value.ty().to_string()).collect();
        let message = match &types[..] {
            [from, to] if op.name() == CAST => {
                format!("a cast from {from} to {to} is left, and no other undoes it")
            }
            [] => format!("no pass of MLIR 22 lowers this {} to LLVM", op.name()),
            _ => format!("no pass of MLIR 22 lowers this {} on {} to LLVM", op.name(), types.join(", ")),
        };
        Diagnostic::error(message).at(lowering.report.position(op.place()))
    });
    Err(lowering.report.fail(Status::CompileError, why))
}

/// After the user's pipeline: what is left, in the order in which the rules would lower it.
pub fn explain(census: &Census, lowering: &Lowering) -> Vec<Diagnostic> {
    if let Some(why) = bare::explain(lowering) {
        return vec![why];
    }
    let left = find(census);
    if let Some(cast) = census.first(&[Sign::Has(Trait::ResizingCast)]).filter(|_| left.len() == 1) {
        let help = "Give every conversion to LLVM the same index-bitwidth.".to_owned();
        let why =
            Diagnostic::error("the passes disagree on the width of `index`, so their casts do not cancel");
        return vec![why.at(lowering.report.position(cast.place())).with_help(help)];
    }
    let mut reported: Vec<Op> = Vec::new();
    let mut explained = Vec::new();
    for rule in OPENING.iter().chain(LOWERING).filter(|rule| matches!(rule.when, When::Always | When::Again))
    {
        let is_left = |op: &Op| left.iter().any(|kind| kind.name() == op.name());
        if let Some(op) = census.first(rule.signs).filter(|op| is_left(op) && !reported.contains(op)) {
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
    let written = op.place().map(|place| report.source.name_at(report.source.offset(place)));
    // `return` is written for func.return.
    let origin = match written.filter(|written| written.contains('.') && *written != op.name()) {
        Some(written) => format!(", which a pass made from this {written},"),
        None => String::new(),
    };
    let message =
        format!("{}{origin} is still there after the pipeline, and LLVM does not know it", op.name());
    Diagnostic::error(message).at(report.position(op.place()))
}

fn advice(rule: &Rule) -> String {
    let names = |step: &Step| match step {
        Step::Passes(text) => {
            pipeline::parse(text).unwrap_or_default().into_iter().map(|pass| pass.name).collect()
        }
        Step::Internal(step) => vec![step.name.to_owned()],
        Step::Chosen(_) => Vec::new(),
    };
    let reason = match rule.steps {
        [Step::Internal(step)] => step.reason,
        _ => rule.reason,
    };
    let names: Vec<String> = rule.steps.iter().flat_map(names).collect();
    format!("Lower it with {}, after the pass that creates it. {reason}", names.join(", then "))
}
