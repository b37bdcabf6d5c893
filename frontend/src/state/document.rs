//! What can be opened: an example, a draft, a file, a link or a lesson's snippet.

use std::rc::Rc;

use mlirplay_api::caller::CallerSource;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Recording, Snippet};

use super::TypedArguments;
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
    /// Without one, whatever is pinned stays so.
    pub pinned: Option<Rc<RunRequest>>,
    pub(super) typed: Rc<Vec<TypedArguments>>,
    pub(super) shelved_pipeline: Option<Rc<str>>,
    pub(super) shelved_callers: Rc<Vec<CallerSource>>,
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
        Self {
            id,
            snippet,
            origin,
            draft,
            is_exercise: false,
            pinned: None,
            typed: Rc::default(),
            shelved_pipeline: None,
            shelved_callers: Rc::default(),
        }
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
            pinned: body.pinned,
            typed: Rc::new(body.arguments),
            shelved_pipeline: body.shelved_pipeline.map(Rc::from),
            shelved_callers: Rc::new(body.shelved_callers),
        }
    }
}
