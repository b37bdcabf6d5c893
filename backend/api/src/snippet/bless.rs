//! Brings a snippet's expectations up to date with a run, and says where that would hide a fault.

use super::check::expected_statuses;
use super::expectation::claims_on;
use super::file::Snippet;
use super::write::claims_fulfilled_by;
use super::{Claim, Outcome, ValueId};
use crate::diagnostic::Severity;
use crate::event::Status;

pub struct Blessing {
    /// The snippet, rewritten to expect what came out.
    pub snippet: Snippet,
    /// Why it checks less than before, or expects what may be wrong.
    pub objections: Vec<String>,
}

impl Snippet {
    /// A target whose expectations hold keeps them.
    pub fn blessed(&self, outcomes: &[Outcome]) -> Blessing {
        let (mut claims, mut objections) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            let old = claims_on(outcome.target, &self.expected);
            if !old.is_empty() && self.check(outcome).is_empty() {
                claims.push((outcome, old.into_iter().cloned().collect()));
                continue;
            }
            let (new, losses) = self.updated(&old, outcome);
            let reasons = match self.new_failure(&old, outcome) {
                Some(reason) => vec![reason],
                None => doubts(outcome).into_iter().chain(losses).collect(),
            };
            for reason in reasons {
                if !objections.contains(&reason) {
                    objections.push(reason);
                }
            }
            claims.push((outcome, new));
        }
        let mut snippet = self.clone();
        snippet.expect_claims(claims);
        Blessing { snippet, objections }
    }

    /// A file that expects nothing may be a new test of an error.
    fn new_failure(&self, old: &[&Claim], outcome: &Outcome) -> Option<String> {
        let is_new = outcome.status != Status::Ok
            && !self.expected.is_empty()
            && expected_statuses(old).iter().any(|&expected| expected != outcome.status);
        is_new.then(|| format!("it would expect the run to end as {}", outcome.status.name()))
    }

    /// The claims that the outcome fulfils, with a successor to each old one that can have one, and the losses.
    fn updated(&self, old: &[&Claim], outcome: &Outcome) -> (Vec<Claim>, Vec<String>) {
        let (mut fresh, mut kept, mut losses) = (claims_fulfilled_by(outcome), Vec::new(), Vec::new());
        let holds = |claim| self.check_claims(vec![&Claim::Status(None), claim], outcome).is_empty();
        let is_renewed = |claim: &Claim| fresh.iter().any(|it| it.has_key_of(claim));
        let has_line = fresh.iter().any(|it| matches!(it, Claim::Line(_) | Claim::CallerLine(_)));
        let mut fresh_results = fresh.iter().filter(|it| matches!(it, Claim::Result(_)));
        for &claim in old {
            match claim {
                Claim::Status(_) => {}
                Claim::Result(_) if fresh_results.next().is_some() => {}
                Claim::Argument(..) | Claim::Output(_) if is_renewed(claim) => {}
                Claim::Argument(index, _)
                    if let Some(value) = outcome.arguments.get(*index).filter(|value| !value.cut) =>
                {
                    kept.push(Claim::Argument(*index, value.literal()));
                }
                Claim::Output(_) if outcome.stdout.trim().is_empty() => {
                    kept.push(Claim::Output(String::new()))
                }
                Claim::Prints(_)
                | Claim::Mentions(_)
                | Claim::Line(_)
                | Claim::CallerLine(_)
                | Claim::NoDiagnostics
                | Claim::Verified(_)
                | Claim::Pass(_)
                    if holds(claim) =>
                {
                    kept.push(claim.clone());
                }
                // The error has moved, or it is gone.
                Claim::Line(line) | Claim::CallerLine(line) if has_line && line.parse::<u32>().is_ok() => {}
                Claim::Line(_) | Claim::CallerLine(_)
                    if outcome.status == Status::Ok && expected_statuses(old) != [Status::Ok] => {}
                _ => losses.push(format!("`expect {}` would be lost", claim.key_and_value().0)),
            }
        }
        fresh.retain(|claim| !kept.iter().any(|it| it.has_key_of(claim)));
        fresh.extend(kept);
        (fresh, losses)
    }
}

/// Why what came out cannot stand as the right answer.
fn doubts(outcome: &Outcome) -> Vec<String> {
    let mut doubts = Vec::new();
    if outcome.status == Status::Miscompiled {
        doubts.push("the run is miscompiled, so what came out is wrong".to_owned());
    }
    if outcome.status == Status::Ok && outcome.diagnostics.iter().any(|it| it.severity == Severity::Warning) {
        doubts.push("the run gave a warning, so what came out may be wrong".to_owned());
    }
    let results = outcome.results.iter().enumerate().map(|(at, value)| (ValueId::Result(at), value));
    let arguments = outcome.arguments.iter().enumerate().map(|(at, value)| (ValueId::Argument(at), value));
    for (place, _) in results.chain(arguments.filter(|(_, value)| value.changed)).filter(|(_, it)| it.cut) {
        doubts.push(format!("{place} is cut at --max-elements, so it would go unchecked"));
    }
    doubts
}
