//! Opens a document in the editor and the form.

use std::rc::Rc;

use super::document::{Document, Origin};
use super::fields::State;
use super::{Place, Run, Tab};

impl State {
    pub(super) fn open(&mut self, mut document: Document) {
        let views = std::mem::take(&mut Rc::make_mut(&mut document.snippet).request.views);
        if self.tab == Tab::Results || matches!(self.place, Place::Lessons(_)) {
            self.tab = Tab::showing(&views);
        }
        self.request = Rc::new(document.snippet.request.clone());
        self.revision += 1;
        self.opened_revision = self.revision;
        (self.typed, self.shelved_pipeline) = (document.typed.clone(), document.shelved_pipeline.clone());
        self.shelved_callers = document.shelved_callers.clone();
        (self.is_generating_caller, self.wanted_caller_line) = (false, None);
        if self.tab == Tab::Values && self.request.caller.is_some() {
            self.tab = Tab::Results;
        }
        (self.inspection, self.history, self.saved_request) = Default::default();
        (self.edited, self.line, self.notice) = (false, None, None);
        self.pinned = document.pinned.clone().or(self.pinned.take());
        self.start_run();
        self.earlier = match &document.origin {
            Origin::Link(recording) => Some(Rc::new(Run::recorded(self.request.clone(), recording))),
            _ => None,
        };
        self.document = document;
        match self.document.origin {
            Origin::File => self.keep_as_draft(),
            Origin::Draft => self.place = Place::Draft(self.document.draft.id.clone()),
            Origin::BuiltIn | Origin::Link(_) => {}
        }
    }
}
