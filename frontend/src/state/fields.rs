//! Everything that the page knows.

use std::rc::Rc;

use mlirplay_api::caller::CallerSource;
use mlirplay_api::request::{Inspection, RunRequest};
use mlirplay_targets::Target;
use mlirplay_values::trace::Pause;

use super::document::Document;
use super::history::History;
use super::place::{Place, Tab};
use super::preferences::Preferences;
use super::run::Run;
use super::shown_values::Values;
use super::typed::TypedArguments;
use crate::drafts::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Lesson,
    Source,
    Call,
    Run,
}

#[derive(Clone)]
pub struct State {
    pub place: Place,
    /// Counts the moves to a place whose document has to be loaded.
    pub visit: u32,
    pub tab: Tab,
    /// The target that the user chose under Convention or Lowering.
    pub target: Option<Target>,
    /// The step that the user chose under Lowering.
    pub step: Option<String>,
    /// The pane that fills the window.
    pub enlarged: Option<Pane>,
    /// Counts the times that the run was asked to come into view.
    pub reveals: u32,
    /// What was opened last, before any edit.
    pub document: Document,
    /// What the editor, the form and the options hold. It has no views: the open tab decides those.
    pub request: Rc<RunRequest>,
    /// Something was written since the document was opened.
    pub edited: bool,
    pub(super) history: Rc<History>,
    /// The last request that the browser stored for the open draft.
    pub(super) saved_request: Option<Rc<RunRequest>>,
    /// The drafts that the browser refused to store.
    pub unsaved: Vec<Summary>,
    /// Goes up whenever storing those drafts should be tried again.
    pub save_attempts: u32,
    /// Counts the changes of the source.
    pub revision: u32,
    /// The revision that was opened. Its entry and arguments are meant as they stand, even if they do not fit.
    pub(super) opened_revision: u32,
    /// Its functions are those of the last source that parsed.
    pub inspection: Rc<Inspection>,
    pub(super) inspected_revision: u32,
    pub(super) typed: Rc<Vec<TypedArguments>>,
    /// The pipeline that the user wrote last, which is kept while the automatic one is in use.
    pub shelved_pipeline: Option<Rc<str>>,
    /// The callers that were removed or replaced, the latest last.
    pub shelved_callers: Rc<Vec<CallerSource>>,
    /// The user is waiting for the generated C caller, to start from.
    pub is_generating_caller: bool,
    /// A line of the caller that the cursor is to go to.
    pub wanted_caller_line: Option<u32>,
    pub run: Rc<Run>,
    /// What stays on show until `run` has something to say.
    pub(super) earlier: Option<Rc<Run>>,
    /// A run is waiting for the form to catch up with the source.
    pub(super) run_wanted: bool,
    /// The user has started a run, and not only opened something that ran by itself.
    pub(super) has_asked_to_run: bool,
    /// The source line that is traced through the lowering, or whose values are on show.
    pub line: Option<u32>,
    /// The step that the Values tab is at. `None` is the end.
    pub pause: Option<Pause>,
    pub(super) values: Option<Rc<Values>>,
    /// An earlier request, which later runs are compared with.
    pub pinned: Option<Rc<RunRequest>>,
    /// The share that it comes from, while the address names that.
    pub pinned_link: Option<String>,
    pub notice: Option<String>,
    pub preferences: Preferences,
}
