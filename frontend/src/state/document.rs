//! What can be opened: an example, a draft, a file, a link or a lesson's snippet.

use std::rc::Rc;

use mlirplay_model::request::RunRequest;
use mlirplay_model::snippet::{Recording, Snippet};

use super::{Place, Run, State, Tab, TypedArguments};
use crate::drafts::{Draft, Summary};

#[derive(Clone)]
pub struct Document {
    /// The editors keep their undo history while it stays the same.
    pub id: String,
    pub snippet: Rc<Snippet>,
    pub origin: Origin,
    /// The draft that its edits are kept in, which may not exist yet.
    pub draft: Summary,
    /// An exercise keeps its source with the lesson's progress, and needs no draft for that.
    pub is_exercise: bool,
    typed: Rc<Vec<TypedArguments>>,
    shelved_pipeline: Option<Rc<str>>,
}

#[derive(Clone)]
pub enum Origin {
    BuiltIn,
    Draft,
    /// Work that the browser does not have yet, so it becomes a draft as soon as it is open.
    File,
    Link(Rc<Recording>),
}

impl Document {
    pub fn new(snippet: Snippet, origin: Origin) -> Self {
        let draft = Summary::new(matches!(origin, Origin::Link(_)));
        let (id, snippet) = (draft.id.clone(), Rc::new(snippet));
        Self { id, snippet, origin, draft, is_exercise: false, typed: Rc::default(), shelved_pipeline: None }
    }

    pub fn empty() -> Self {
        Self::new(Snippet::new(RunRequest::new("")), Origin::BuiltIn)
    }

    pub fn of_draft(Draft { summary, body }: Draft) -> Self {
        let snippet = match body.header.and_then(|header| Snippet::parse(&header).ok()) {
            Some(header) => Snippet { request: body.request, ..header },
            None => Snippet::new(body.request),
        };
        Self {
            id: summary.id.clone(),
            snippet: Rc::new(snippet),
            origin: if summary.unsaved { Origin::File } else { Origin::Draft },
            draft: summary,
            is_exercise: false,
            typed: Rc::new(body.arguments),
            shelved_pipeline: body.shelved_pipeline.map(Rc::from),
        }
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
        (self.typed, self.shelved_pipeline) = (document.typed.clone(), document.shelved_pipeline.clone());
        (self.inspection, self.history, self.saved_request) = Default::default();
        (self.edited, self.line, self.notice) = (false, None, None);
        self.start_run();
        self.earlier = match &document.origin {
            Origin::Link(recording) => {
                Some(Rc::new(Run::recorded(self.request.clone(), &recording.outcomes)))
            }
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
