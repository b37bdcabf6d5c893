//! What can be opened: an example, a draft, a file, a link or a lesson's snippet.

use std::rc::Rc;

use mlirplay_model::request::RunRequest;
use mlirplay_model::snippet::{Recording, Snippet};

use super::{Place, Run, State, Tab};
use crate::drafts::Draft;

#[derive(Clone)]
pub struct Document {
    /// Names the draft that its edits are kept in.
    pub id: String,
    pub snippet: Rc<Snippet>,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    BuiltIn,
    Draft { from_link: bool },
    File,
    Link(Rc<Recording>),
}

impl Document {
    pub fn new(snippet: Snippet) -> Self {
        let id = format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e9) as u32);
        Self { id, snippet: Rc::new(snippet), origin: Origin::BuiltIn }
    }

    pub fn empty() -> Self {
        Self::new(Snippet::new(RunRequest::new("")))
    }

    pub fn of_draft(draft: Draft) -> Self {
        let origin = Origin::Draft { from_link: draft.from_link };
        Self { id: draft.id, snippet: Rc::new(Snippet::new(draft.request)), origin }
    }

    pub fn from(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub fn began_as_link(&self) -> bool {
        matches!(self.origin, Origin::Link(_) | Origin::Draft { from_link: true })
    }
}

impl State {
    pub(super) fn open(&mut self, mut document: Document) {
        let views = std::mem::take(&mut Rc::make_mut(&mut document.snippet).request.views);
        if self.tab == Tab::Results || matches!(self.place, Place::Lessons(_)) {
            self.tab = Tab::showing(&views);
        }
        self.request = Rc::new(document.snippet.request.clone());
        self.revision += 1;
        self.opened_revision = self.revision;
        (self.inspection, self.typed, self.shelved_pipeline) = Default::default();
        (self.edited, self.line) = (false, None);
        self.start_run();
        self.earlier = match &document.origin {
            Origin::Link(recording) => {
                Some(Rc::new(Run::recorded(self.request.clone(), &recording.outcomes)))
            }
            _ => None,
        };
        self.document = document;
        match self.document.origin {
            Origin::File => self.become_draft(),
            Origin::Draft { .. } => self.place = Place::Draft(self.document.id.clone()),
            Origin::BuiltIn | Origin::Link(_) => {}
        }
    }

    /// Lessons and embedded snippets are scratch space, and leave no draft.
    pub(super) fn become_draft(&mut self) {
        self.edited = true;
        if !matches!(self.place, Place::Lessons(_) | Place::Embed(_)) {
            self.place = Place::Draft(self.document.id.clone());
        }
    }

    /// What the browser should keep, if anything.
    pub fn draft(&self) -> Option<Draft> {
        let Document { id, .. } = &self.document;
        let title = self.function().map_or("Untitled".to_owned(), |function| format!("@{}", function.name));
        (self.edited && self.place == Place::Draft(id.clone()))
            .then(|| Draft::new(id.clone(), title, self.document.began_as_link(), (*self.request).clone()))
    }
}
