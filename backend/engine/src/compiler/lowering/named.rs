//! Internal steps that the user's own pipeline names, among its stock passes.

use melior::ir::TypeLike;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::{Sign, Trait};
use super::rules::{LOWERING, Rule, Step};
use super::workarounds::uneven_bitcasts;
use super::{Internal, Lowering, bare, bf16, narrow, opening, planner, safeguards, widths};
use crate::compiler::mlir::Op;

/// These run with every pipeline, at the one place where they are right and only if the program and the target need
/// them. Naming one changes nothing, which lets the pipeline of one target run on all.
static IMPLIED: [&Internal; 7] = [
    &opening::PATTERNS,
    &opening::EXPORT,
    &narrow::INDEX,
    &bare::ALIGNED,
    &widths::CASTS,
    &uneven_bitcasts::STEP,
    &bf16::EMULATION,
];

/// The steps that are neither implied nor part of a rule.
static OTHERS: [&Internal; 3] = [&safeguards::STEP, &opening::HOISTING, &narrow::VECTORS];

fn steps_of(rule: &'static Rule) -> impl Iterator<Item = &'static Internal> {
    rule.steps.iter().filter_map(|step| if let Step::Internal(step) = step { Some(*step) } else { None })
}

pub fn all() -> impl Iterator<Item = &'static Internal> {
    LOWERING.iter().flat_map(steps_of).chain(IMPLIED).chain(OTHERS)
}

pub fn find(pass: &Pass) -> Option<&'static Internal> {
    all().find(|step| step.name == pass.name)
}

pub fn is_implied(pass: &Pass) -> bool {
    IMPLIED.iter().any(|step| step.name == pass.name)
}

/// What is wrong with the way in which `pass` names an internal step.
pub fn misuse(pass: &Pass) -> Option<Diagnostic> {
    if let Some(outer) = pass.nesting.as_ref().and_then(|nesting| nesting.last()) {
        let message = format!("the step {} runs on the whole module, and cannot be nested", pass.name);
        return Some(Diagnostic::error(message).with_help(format!("Move it out of `{outer}(…)`.")));
    }
    (!pass.options.is_empty()).then(|| Diagnostic::error(format!("the step {} takes no options", pass.name)))
}

/// The patterns are the only implied step whose place could change what the program means.
pub fn warn_of_late_patterns(passes: &[Pass], lowering: &mut Lowering) {
    let mut rest = passes.iter().skip_while(|pass| is_implied(pass) || pass.name == safeguards::STEP.name);
    if let Some(late) = rest.find(|pass| pass.name == opening::PATTERNS.name) {
        let message = format!("{} runs once, before the first pass, wherever it is named", late.name);
        lowering.report.say(Diagnostic::warning(message));
    }
}

/// The planner runs a step only on IR that it is made for. Here that has to be checked, before and after.
pub fn run(step: &'static Internal, lowering: &mut Lowering) -> Result<(), Status> {
    if is_implied(&step.as_pass()) {
        return Ok(());
    }
    if step.name == safeguards::STEP.name {
        return (step.run)(lowering);
    }
    lowering.internal_as(step, |lowering| {
        if let Some(op) = unbufferized_input(step, lowering) {
            let message = format!("the step {} cannot rewrite a {} on tensors", step.name, op.name());
            let help = "Name it after one-shot-bufferize.".to_owned();
            let why = Diagnostic::error(message).at(lowering.report.position(op.place())).with_help(help);
            return Err(lowering.report.fail(Status::CompileError, why));
        }
        (step.run)(lowering)?;
        if lowering.module.verify() {
            Ok(())
        } else {
            Err(lowering.report.relay_failure(&format!("the step {} cannot run at this place", step.name)))
        }
    })
}

/// An op on tensors that `step` would rewrite, if the planner runs that step only after bufferization.
fn unbufferized_input(step: &Internal, lowering: &Lowering) -> Option<Op> {
    let bufferizes = |rule: &&Rule| matches!(rule.signs, [Sign::Has(Trait::Tensor)]);
    let mut later = LOWERING.iter().skip_while(|rule| !bufferizes(rule));
    let rule = later.find(|rule| steps_of(rule).any(|other| other.name == step.name))?;
    let census = planner::take_census(lowering);
    let has_tensor = |op: &Op| op.operands().chain(op.results()).any(|value| value.ty().is_tensor());
    rule.signs.iter().flat_map(|&sign| census.find(sign)).find(has_tensor)
}
