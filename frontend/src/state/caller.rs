//! The user's own caller, and those that it has displaced.

use std::rc::Rc;

use mlirplay_api::caller::CallerSource;

use super::fields::State;
use super::place::Tab;

impl State {
    /// Shelves the present caller, and takes `next` off the shelf.
    pub(super) fn make_way_for(&mut self, next: Option<&CallerSource>) {
        let shelf = Rc::make_mut(&mut self.shelved_callers);
        if let Some(present) = self.request.caller.as_ref().filter(|it| !it.source.trim().is_empty()) {
            shelf.retain(|other| other != present);
            shelf.push(present.clone());
        }
        shelf.retain(|other| Some(other) != next);
        self.is_generating_caller = false;
        if next.is_some() && self.tab == Tab::Values {
            self.tab = Tab::Results;
        }
    }

    /// Whether lines of the shown run's caller are still those of the editor.
    pub fn caller_is_current(&self) -> bool {
        self.shown().request.caller == self.request.caller
    }
}
