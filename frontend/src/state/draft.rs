//! When the open document is a draft, what the browser keeps of it, and whether it has.

use std::rc::Rc;

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;

use super::fields::State;
use super::{Document, Origin, Place};
use crate::drafts::{Body, Draft, Saved, Summary};

const COPIED: &str =
    "This draft was changed in another tab, so yours goes on as a copy. The File menu has both.";
const VANISHED: &str = "This draft was deleted in another tab. It is stored again if you edit it here.";

impl State {
    /// Lessons are scratch space, and leave a draft only on request.
    pub(super) fn mark_edited(&mut self) {
        self.edited = true;
        if !matches!(self.place, Place::Lessons(_)) {
            self.keep_as_draft();
        }
    }

    /// An embed keeps none: its storage is not that of the playground.
    pub(super) fn keep_as_draft(&mut self) {
        self.edited = true;
        if !matches!(self.place, Place::Embed(_)) {
            self.place = Place::Draft(self.document.draft.id.clone());
        }
    }

    pub fn is_draft(&self) -> bool {
        matches!(&self.place, Place::Draft(id) if *id == self.document.draft.id)
    }

    /// Whether the open draft has changes that the browser has not stored.
    pub fn has_unsaved_changes(&self) -> bool {
        self.edited && self.is_draft() && self.saved_request.as_ref() != Some(&self.request)
    }

    /// Whether a reload would drop something that was written in this tab.
    pub fn would_lose_work(&self) -> bool {
        let is_scratch = matches!(self.place, Place::Lessons(_)) && !self.document.is_exercise;
        self.has_unsaved_changes()
            || is_scratch && self.edited && *self.request != self.document.snippet.request
    }

    /// What the browser should keep, if anything.
    pub fn draft(&self) -> Option<Draft> {
        if !self.edited || !self.is_draft() {
            return None;
        }
        let title = match (self.function(), &self.document.draft.title) {
            (Some(function), _) => format!("@{}", function.name),
            (None, title) if title.is_empty() => "Untitled".to_owned(),
            (None, title) => title.clone(),
        };
        let summary =
            Summary { title, lines: self.request.source.lines().count(), ..self.document.draft.clone() };
        let body = Body {
            version: Body::VERSION,
            request: (*self.request).clone(),
            header: self.stored_header(),
            arguments: self.other_arguments(),
            shelved_pipeline: self.shelved_pipeline.as_deref().map(str::to_owned),
            shelved_callers: self.shelved_callers.to_vec(),
            pinned: self.pinned.clone(),
        };
        Some(Draft { summary, body })
    }

    /// That of an example is left out, or it would pass for the user's own when the draft is opened.
    fn stored_header(&self) -> Option<String> {
        let request = RunRequest { targets: self.request.targets.clone(), ..RunRequest::new("") };
        let is_own = matches!(self.document.origin, Origin::File | Origin::Draft);
        is_own.then(|| Snippet { request, ..self.header() }.to_string())
    }

    pub(super) fn saved(&mut self, summary: Summary, request: Rc<RunRequest>, outcome: Saved) {
        if outcome == Saved::Superseded {
            return;
        }
        let is_open = summary.writer == self.document.draft.writer;
        self.unsaved.retain(|other| other.id != summary.id);
        let Saved::As(id) = outcome else { return self.unsaved.push(summary) };
        if is_open {
            self.saved_request = Some(request);
        }
        if is_open && id != self.document.draft.id {
            if self.is_draft() {
                self.place = Place::Draft(id.clone());
            }
            self.document.draft.id = id;
            self.document.draft.name = Some(format!("{} (copy)", summary.label()));
            self.notice = Some(COPIED.to_owned());
        }
    }

    /// Takes up what another tab wrote, unless that would drop changes made here meanwhile.
    pub(super) fn catch_up(&mut self, draft: Draft) {
        if self.is_draft() && draft.summary.id == self.document.draft.id && !self.has_unsaved_changes() {
            self.open(Document::of_draft(draft));
        }
    }

    /// Another tab deleted the draft. If it is still the open one, only this tab has it now.
    pub(super) fn vanished(&mut self, id: &str) {
        let was_stored = self.saved_request.is_some() || matches!(self.document.origin, Origin::Draft);
        if self.is_draft() && self.document.draft.id == id && was_stored {
            self.notice = Some(VANISHED.to_owned());
        }
    }

    pub(super) fn renamed(&mut self, id: &str, name: Option<String>) {
        if self.document.draft.id == id {
            self.document.draft.name = name;
        }
    }

    pub(super) fn deleted(&mut self, id: &str) {
        self.unsaved.retain(|summary| summary.id != id);
        if self.is_draft() && self.document.draft.id == id {
            self.go(Place::Home);
        } else {
            // There may be room now for a draft that was refused.
            self.save_attempts += 1;
        }
    }
}
