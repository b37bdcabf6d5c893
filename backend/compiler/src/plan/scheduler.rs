//! Runs passes, whether the planner chose them or the user wrote them.

use mlirplay_api::pipeline::{self, Pass};

use super::rule::{Rule, Task};
use super::rules;
use crate::failure::Failure;
use crate::passes::index32::{conversion_options, vector_conversion};
use crate::passes::schedule::free_temporaries;
use crate::passes::tuning::count;
use crate::passes::workarounds::bare_results;
use crate::passes::{Lowering, OpIndex, Substitute, sparsifier_options, transform_schedule};

const SUBSTITUTES: [Substitute; 3] =
    [vector_conversion::SUBSTITUTE, conversion_options::SUBSTITUTE, sparsifier_options::SUBSTITUTE];

/// How a rule has fared in one call of [`apply`].
#[derive(Clone, Copy, Default)]
struct History {
    runs: usize,
    /// How much of its work it left undone, and would leave again.
    left: usize,
    has_seen_prerequisite: bool,
}

/// Runs the first rule that has work, again and again until none has. Returns whether any ran.
pub fn apply(rules: &[Rule], lowering: &mut Lowering) -> Result<bool, Failure> {
    let mut histories = vec![History::default(); rules.len()];
    // The rule that has just run, and how much work it had.
    let mut last: Option<(usize, usize)> = None;
    loop {
        let index = OpIndex::new(lowering);
        if let Some((at, before)) = last {
            let left = rules[at].work(&index).len();
            histories[at].left = if rules[at].retries && left < before { 0 } else { left };
        }
        let Some((at, work)) = first_due(rules, &mut histories, &index) else { return Ok(last.is_some()) };
        let ran = rules[at].tasks.iter().try_for_each(|task| run_task(task, rules[at].reason, lowering));
        ran.map_err(|failure| with_help(failure, rules[at].help))?;
        histories[at].runs += 1;
        last = Some((at, work));
    }
}

/// The rule's position, and how many ops it has to work on.
fn first_due(rules: &[Rule], histories: &mut [History], index: &OpIndex) -> Option<(usize, usize)> {
    for (rule, history) in
        rules.iter().zip(&mut *histories).filter(|(_, history)| !history.has_seen_prerequisite)
    {
        history.has_seen_prerequisite = rule.prerequisite.is_none_or(|it| it.first_in(index).is_some());
    }
    rules.iter().zip(histories).enumerate().find_map(|(at, (rule, history))| {
        let may_run = history.has_seen_prerequisite && history.runs < rule.max_runs;
        may_run.then(|| (at, rule.work(index).len())).filter(|&(_, work)| work > history.left)
    })
}

fn with_help(mut failure: Failure, help: Option<&str>) -> Failure {
    if let (Some(first), Some(help)) = (failure.diagnostics.first_mut(), help) {
        first.help = Some(help.to_owned());
    }
    failure
}

fn run_task(task: &Task, reason: &str, lowering: &mut Lowering) -> Result<(), Failure> {
    let text = match task {
        Task::Stock(text) => (*text).to_owned(),
        Task::Chosen(choose) => choose(lowering),
        Task::Internal(pass) => return pass.run(lowering),
        Task::Check(check) => return check(lowering),
    };
    let passes = pipeline::parse(&text).expect("the rules are well-formed");
    passes.iter().try_for_each(|pass| run_stock(pass, reason, lowering).map(drop))
}

/// Runs a stock pass as the target needs it, with the rules that go around it. `reason` is empty for one of the user's
/// own. Returns whether a rule had to run before it, and so added ops that the pass's pipeline does not expect.
pub fn run_stock(pass: &Pass, reason: &str, lowering: &mut Lowering) -> Result<bool, Failure> {
    count::settle(lowering, pass.name == transform_schedule::PASS_NAME);
    let has_added_ops = apply(&rules::before(pass), lowering)?;
    free_temporaries::note_own_allocations(pass, lowering);
    lowering.is_bare |= bare_results::makes_pointers_bare(pass);
    match SUBSTITUTES.iter().find(|substitute| (substitute.replaces)(pass, lowering)) {
        Some(substitute) => (substitute.run)(pass, reason, lowering)?,
        None => {
            lowering.list(pass.clone());
            lowering.run_stock(pass, reason)?;
        }
    }
    apply(&rules::after(pass, lowering), lowering)?;
    Ok(has_added_ops)
}
