//! Applies the rules until none has work left.

use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline;
use mlirplay_model::target::Target;

use super::census::Sign::{Dialect, Has};
use super::census::{Census, Trait};
use super::deallocation::OwnAllocations;
use super::rules::{CLOSING, LAST_CONVERSIONS, LOWERING, OPENING, PRUNING, Rule, Step, When};
use super::{Lowering, leftovers, opening, reach, safeguards};

/// A rule runs again when later ones create work for it. No two should keep each other busy.
const MAX_RUNS: usize = 4;

/// Lowers whatever is in the module, or says why that cannot be done.
pub fn finish(lowering: &mut Lowering) -> Result<(), Status> {
    safeguards::enable(lowering);
    let census = take_census(lowering);
    if let (Some(unapplied), 0) =
        (census.first(&[Dialect("transform")]), census.count(&[Has(Trait::MainSchedule)]))
    {
        let help = "The schedule that runs is `transform.named_sequence @__transform_main`.".to_owned();
        let at = lowering.report.position(unapplied.place());
        lowering.report.say(Diagnostic::warning("this schedule is not applied").at(at).with_help(help));
    }
    let mut census = apply(OPENING, census, lowering)?;
    if opening::hoist_if_nested(lowering)? {
        census = take_census(lowering);
    }
    let census = apply(PRUNING, census, lowering)?;
    if let Some((status, why)) = reach::foreign_op(&census, lowering.report) {
        return Err(lowering.report.fail(status, why));
    }
    lowering.own_allocations = OwnAllocations::of(&census);
    let census = apply(LOWERING, census, lowering)?;
    leftovers::refuse_unlowerable(&census, lowering)
}

/// A pipeline that was planned for one target can be a conversion short on another. This makes up for that.
pub fn repeat_last_conversions(lowering: &mut Lowering) -> Result<(), Status> {
    let has_converted = lowering.record.planned.iter().any(|pass| pass.name == "convert-to-llvm");
    if lowering.has_safeguards && has_converted {
        apply(LAST_CONVERSIONS, take_census(lowering), lowering)?;
    }
    Ok(())
}

/// Readies a module of the LLVM dialect for the target's code generator, whichever pipeline made it.
pub fn close(lowering: &mut Lowering) -> Result<(), Status> {
    let census = take_census(lowering);
    reach::check_target(&census, lowering)?;
    apply(CLOSING, census, lowering).map(drop)
}

pub fn take_census(lowering: &Lowering) -> Census {
    Census::of(lowering.root(), lowering.entry.as_ref().map(|entry| entry.name.as_str()))
}

/// How a rule has fared.
#[derive(Clone, Copy, Default)]
struct History {
    runs: usize,
    /// The signs that it left behind, which another run would leave too.
    left: usize,
}

fn apply(rules: &[Rule], mut census: Census, lowering: &mut Lowering) -> Result<Census, Status> {
    let mut had_signed_strides = false;
    let mut histories = vec![History::default(); rules.len()];
    loop {
        had_signed_strides |= census.count(&[Has(Trait::SignedStride)]) > 0;
        let is_due = |(rule, history): &(&Rule, &mut History)| {
            let is_first = history.runs == 0;
            let is_allowed = match rule.when {
                When::Always | When::Again => history.runs < MAX_RUNS,
                When::Checked => lowering.job.checked && !lowering.has_checks,
                When::BarePointers => is_first && lowering.job.bare_pointers,
                When::OnWasm32 => is_first && lowering.job.target == Target::Wasm32,
                When::TemporariesAreTracked => lowering.own_allocations.is_some(),
                When::AfterSignedStrides => is_first && had_signed_strides,
                When::NoLookupByName => is_first && opening::can_prune(&census, lowering),
            };
            is_allowed && census.count(rule.signs) > history.left
        };
        let Some((rule, history)) = rules.iter().zip(&mut histories).find(is_due) else { return Ok(census) };
        let before = census.count(rule.signs);
        rule.steps.iter().try_for_each(|step| run(step, rule.reason, lowering))?;
        census = take_census(lowering);
        let left = census.count(rule.signs);
        let tries_again = rule.when == When::Again && left < before;
        *history = History { runs: history.runs + 1, left: if tries_again { 0 } else { left } };
    }
}

pub fn run(step: &Step, reason: &str, lowering: &mut Lowering) -> Result<(), Status> {
    let text = match step {
        Step::Passes(text) => (*text).to_owned(),
        Step::Chosen(choose) => choose(lowering),
        Step::Internal(step) => return lowering.internal(step),
    };
    let passes = pipeline::parse(&text).expect("the rules are well-formed");
    passes.iter().try_for_each(|pass| lowering.pass(pass, reason))
}
