//! One row of the table that plans a lowering.

use mlirplay_targets::{ExtraPasses, Trigger};

use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::{InternalPass, Lowering, OpIndex, Predicate};

/// A rule runs again when later ones create work for it. No two should keep each other busy for longer.
const MAX_RUNS: usize = 4;

pub struct Rule {
    /// An op that any of them finds is work for the rule.
    predicates: Vec<Predicate>,
    /// For its stock passes. An internal pass has its own.
    pub reason: &'static str,
    pub tasks: Vec<Task>,
    /// Added to the error if one of them fails.
    pub help: Option<&'static str>,
    pub max_runs: usize,
    /// It runs again for what it has just left behind itself, as long as that gets less.
    pub retries: bool,
    /// It waits until the module has had such an op.
    pub prerequisite: Option<Predicate>,
}

pub enum Task {
    /// Stock passes, spelled as in a pipeline.
    Stock(&'static str),
    /// Stock passes with options that depend on the job.
    Chosen(fn(&Lowering) -> String),
    Internal(&'static InternalPass),
    /// Ends the lowering if the passes before it have not done their job.
    Check(fn(&Lowering) -> Result<(), Failure>),
}

pub fn rule<const N: usize>(predicates: [Predicate; N], reason: &'static str, tasks: Vec<Task>) -> Rule {
    Rule {
        predicates: predicates.into(),
        reason,
        tasks,
        help: None,
        max_runs: MAX_RUNS,
        retries: false,
        prerequisite: None,
    }
}

pub fn stock(predicate: Predicate, reason: &'static str, passes: &'static str) -> Rule {
    rule([predicate], reason, vec![Task::Stock(passes)])
}

pub fn internal(pass: &'static InternalPass) -> Rule {
    rule([pass.predicate], pass.reason, vec![Task::Internal(pass)])
}

impl From<&'static ExtraPasses> for Rule {
    fn from(extra: &'static ExtraPasses) -> Self {
        let predicate = |trigger: &'static Trigger| match trigger {
            Trigger::Dialect(name) => Predicate::dialects(std::slice::from_ref(name)),
            Trigger::ScalableDimensions(count) => Predicate::scalable_dimensions(*count),
        };
        let predicates = extra.needed_by.iter().map(predicate).collect();
        Self { predicates, help: extra.limits, ..rule([], extra.reason, vec![Task::Stock(extra.passes)]) }
    }
}

impl Rule {
    pub fn then(mut self, passes: &'static str) -> Self {
        self.tasks.push(Task::Stock(passes));
        self
    }

    pub fn once(self) -> Self {
        Self { max_runs: 1, ..self }
    }

    pub fn retrying(self) -> Self {
        Self { retries: true, ..self }
    }

    pub fn after_seeing(self, prerequisite: Predicate) -> Self {
        Self { prerequisite: Some(prerequisite), ..self }
    }

    pub fn work<'m>(&self, index: &OpIndex<'m>) -> Vec<Op<'m>> {
        self.predicates.iter().flat_map(|predicate| predicate.find_in(index)).collect()
    }

    pub fn first_work<'m>(&self, index: &OpIndex<'m>) -> Option<Op<'m>> {
        self.predicates.iter().find_map(|predicate| predicate.first_in(index))
    }

    pub fn runs(&self, pass: &InternalPass) -> bool {
        self.tasks.iter().any(|task| matches!(task, Task::Internal(own) if own.name == pass.name))
    }
}
