//! When the values of a run are fetched, and which are on show.

use std::rc::Rc;

use mlirplay_api::event::Status;

use super::fields::State;
use super::place::Tab;
use super::run::VariantRun;
use super::shown_values::{Values, ValuesQuery};

impl State {
    /// The one that the user chose, or else the first that has gone wrong.
    pub fn debugged(&self) -> Option<&VariantRun> {
        let variants = || self.run.variants.iter();
        let chosen = self.target.and_then(|target| self.run.on(target));
        let has_failed =
            |run: &&Rc<VariantRun>| matches!(run.status, Some(Status::Crashed | Status::Miscompiled));
        chosen.or_else(|| variants().find(has_failed)).or(variants().next()).map(AsRef::as_ref)
    }

    /// Those of the latest run.
    pub fn values(&self) -> Option<&Values> {
        self.values.as_deref().filter(|values| values.query.run == self.run.id)
    }

    /// What is to be on show. The page opens without values, so that its first screen has only the program and its result.
    pub fn values_wanted(&self) -> Option<ValuesQuery> {
        let run = self.debugged().filter(|_| !self.run.is_running() && self.run.request.caller.is_none())?;
        let is_interpreted = run.verification.is_interpreted()
            || self.run.request.options.checked
                && matches!(run.status, Some(Status::Crashed | Status::Miscompiled));
        let is_of_use = self.preferences.values_in_editor && self.has_asked_to_run || run.needs_explaining();
        let is_large = |&line: &u32| {
            let values = self.values().filter(|_| self.tab == Tab::Values);
            let trace = values.and_then(|it| it.trace.as_ref().ok());
            values.is_some_and(|it| it.query.whole_line == Some(line))
                || trace.is_some_and(|trace| trace.values.iter().any(|it| it.line == line && it.last.cut))
        };
        (self.tab == Tab::Values || is_interpreted && is_of_use).then(|| ValuesQuery {
            run: self.run.id,
            target: run.target,
            pause: self.pause.clone().filter(|_| self.tab == Tab::Values),
            whole_line: self.line.filter(is_large),
        })
    }

    /// After an edit, they would pass for the values of another program or call.
    pub fn notes(&self) -> Option<&Rc<str>> {
        let is_wanted = self.preferences.values_in_editor || self.tab == Tab::Values;
        self.values().filter(|_| is_wanted && self.run_is_current())?.notes.as_ref()
    }

    pub(super) fn receive_values(&mut self, values: Values) {
        let has_moved = self.values().is_none_or(|shown| shown.query.pause != values.query.pause);
        if let (true, Some(_), Ok(trace)) = (has_moved, &values.query.pause, &values.trace) {
            self.line = trace.position.as_ref().map(|position| position.line).or(self.line);
        }
        self.values = Some(values.into());
    }
}
