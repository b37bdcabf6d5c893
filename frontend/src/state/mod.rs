//! The page's state, and the one reducer that changes it.

mod call;
mod document;
mod draft;
mod edit;
mod place;
mod preferences;
mod problems;
mod run;
mod snippet;
mod store;
mod undo;

use std::rc::Rc;

use mlirplay_model::diagnostic::{Fix, FixedField};
use mlirplay_model::event::Event;
use mlirplay_model::request::{Inspection, RunRequest};
use mlirplay_model::target::Target;

pub use call::TypedArguments;
pub use document::{Document, Origin};
pub use edit::Edit;
pub use place::{Fragment, Place, Tab};
pub use preferences::{Preferences, Theme};
pub use problems::Problem;
pub use run::{Phase, Run, TargetRun};
pub use store::{Store, use_new_store, use_store};
pub use undo::Direction;
use undo::History;

use crate::drafts::{Draft, Saved, Summary};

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
    history: Rc<History>,
    /// The last request that the browser stored for the open draft.
    saved_request: Option<Rc<RunRequest>>,
    /// The drafts that the browser refused to store.
    pub unsaved: Vec<Summary>,
    /// Counts the reasons to try them again.
    pub save_attempts: u32,
    /// Counts the changes of the source.
    pub revision: u32,
    /// The revision that was opened. Its entry and arguments are meant as they stand, even if they do not fit.
    opened_revision: u32,
    /// Its functions are those of the last source that parsed.
    pub inspection: Rc<Inspection>,
    inspected_revision: u32,
    typed: Rc<Vec<TypedArguments>>,
    /// The pipeline that the user wrote last, which is kept while the automatic one is in use.
    pub shelved_pipeline: Option<Rc<str>>,
    pub run: Rc<Run>,
    /// What stays on show until `run` has something to say.
    earlier: Option<Rc<Run>>,
    /// A run is waiting for the form to catch up with the source.
    run_wanted: bool,
    /// The source line that is traced through the lowering.
    pub line: Option<u32>,
    pub notice: Option<String>,
    pub preferences: Preferences,
}

pub enum Action {
    Go(Place),
    ShowTab(Tab),
    Show(Fragment),
    Enlarge(Option<Pane>),
    /// Brings the run into view, where it is not beside the program.
    Reveal,
    /// Replaces the request, and runs it.
    Open(Document),
    Edit(Edit),
    /// An edit that the page makes for the user, and that [`Action::Step`] can undo.
    Replace(Edit),
    ReplaceAndRun(Edit),
    Fix(Fix),
    Step(Direction),
    KeepAsDraft,
    Saved {
        summary: Summary,
        request: Rc<RunRequest>,
        outcome: Saved,
    },
    /// The open draft, as another tab left it.
    CatchUp(Draft),
    /// The open draft is no longer among the stored ones.
    Vanished(String),
    Renamed {
        id: String,
        name: Option<String>,
    },
    Deleted(String),
    /// `None` if the server gave no answer.
    Inspected {
        revision: u32,
        inspection: Option<Inspection>,
    },
    Run,
    Stop,
    Received {
        run: u32,
        events: Vec<Event>,
    },
    Ended {
        run: u32,
        error: Option<String>,
    },
    SelectLine(Option<u32>),
    Notify(Option<String>),
    Prefer(Preferences),
}

impl State {
    pub fn new(place: Place, fragment: Fragment, preferences: Preferences) -> Self {
        let Fragment { tab, target, step } = fragment;
        let document = Document::empty();
        let request = Rc::new(document.snippet.request.clone());
        Self {
            place,
            visit: 0,
            tab,
            target,
            step,
            enlarged: None,
            reveals: 0,
            document,
            run: Rc::new(Run::none(request.clone())),
            request,
            edited: false,
            history: Rc::default(),
            saved_request: None,
            unsaved: Vec::new(),
            save_attempts: 0,
            revision: 0,
            opened_revision: 0,
            inspection: Rc::default(),
            inspected_revision: 0,
            typed: Rc::default(),
            shelved_pipeline: None,
            earlier: None,
            run_wanted: false,
            line: None,
            notice: None,
            preferences,
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Go(place) => self.go(place),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::Show(Fragment { tab, target, step }) => {
                (self.target, self.step) = (target.or(self.target), step.or(self.step.take()));
                self.show_tab(tab);
            }
            Action::Enlarge(pane) => self.enlarged = pane,
            Action::Reveal => {
                (self.reveals, self.enlarged) = (self.reveals + 1, self.enlarged.and(Some(Pane::Run)))
            }
            Action::Open(document) => self.open(document),
            Action::Edit(edit) => self.edit(edit),
            Action::Replace(edit) => self.replace(edit),
            Action::ReplaceAndRun(edit) => {
                self.replace(edit);
                self.want_run();
            }
            Action::Fix(fix) => self.fix(&fix),
            Action::Step(direction) => self.step(direction),
            Action::KeepAsDraft => self.keep_as_draft(),
            Action::Saved { summary, request, outcome } => self.saved(summary, request, outcome),
            Action::CatchUp(draft) => self.catch_up(draft),
            Action::Vanished(id) => self.vanished(&id),
            Action::Renamed { id, name } => self.renamed(&id, name),
            Action::Deleted(id) => self.deleted(&id),
            Action::Inspected { revision, inspection } if revision == self.revision => {
                self.inspected(inspection)
            }
            Action::Run => self.want_run(),
            Action::Stop => self.stop(),
            Action::Received { run, events } if run == self.run.id => {
                Rc::make_mut(&mut self.run).receive(events)
            }
            Action::Ended { run, error } if run == self.run.id => Rc::make_mut(&mut self.run).end(error),
            Action::Inspected { .. } | Action::Received { .. } | Action::Ended { .. } => {}
            Action::SelectLine(line) => self.line = line,
            Action::Notify(notice) => self.notice = notice,
            Action::Prefer(preferences) => self.preferences = preferences,
        }
    }

    pub fn is_inspected(&self) -> bool {
        self.inspected_revision == self.revision
    }

    /// Whether the source should be inspected without waiting for a pause in the typing.
    pub fn inspection_is_urgent(&self) -> bool {
        self.run_wanted || self.revision == self.opened_revision
    }

    pub fn is_busy(&self) -> bool {
        self.run_wanted || self.run.is_running()
    }

    /// Whether nothing was edited since the run began.
    pub fn run_is_current(&self) -> bool {
        self.run.request == self.request
    }

    /// The run whose results are on show.
    pub fn shown(&self) -> &Rc<Run> {
        self.earlier.as_ref().filter(|_| !self.run.has_spoken()).unwrap_or(&self.run)
    }

    /// Whether those are left from a run before the latest.
    pub fn shows_earlier_run(&self) -> bool {
        let shown = self.shown();
        shown.id != self.run.id && shown.phase != Phase::Recorded && shown.has_spoken()
    }

    /// Only what the open tab makes use of.
    pub fn fragment(&self) -> Fragment {
        let target = self.target.filter(|_| matches!(self.tab, Tab::Convention | Tab::Lowering));
        Fragment { tab: self.tab, target, step: self.step.clone().filter(|_| self.tab == Tab::Lowering) }
    }

    fn go(&mut self, place: Place) {
        if !matches!(place, Place::Lessons(_)) {
            self.enlarged = self.enlarged.filter(|&pane| pane != Pane::Lesson);
        }
        (self.place, self.visit, self.notice) = (place, self.visit + 1, None);
    }

    fn stop(&mut self) {
        self.run_wanted = false;
        if self.run.is_running() {
            Rc::make_mut(&mut self.run).stop();
            // An earlier table would now pass for this run's. A recording is marked as what it is.
            self.earlier.take_if(|earlier| earlier.phase != Phase::Recorded);
        }
    }

    fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
        if self.revision > 0 && tab.views().iter().any(|view| !self.run.views.contains(view)) {
            self.want_run();
        }
    }

    fn fix(&mut self, fix: &Fix) {
        let edit = match fix.field {
            FixedField::Source => fix.apply(&self.request.source).map(Edit::Source),
            FixedField::Pipeline => {
                let fixed = self.request.pipeline.as_deref().and_then(|pipeline| fix.apply(pipeline));
                fixed.map(|pipeline| Edit::Pipeline(Some(pipeline)))
            }
        };
        if let Some(edit) = edit {
            self.apply(Action::ReplaceAndRun(edit));
        }
    }

    fn inspected(&mut self, inspection: Option<Inspection>) {
        if let Some(inspection) = inspection {
            self.inspected_revision = self.revision;
            self.follow(inspection);
        }
        if self.run_wanted {
            self.start_run();
        }
    }

    /// The entry and the arguments may belong to another program until the source has been inspected.
    fn want_run(&mut self) {
        if self.is_inspected() || self.revision == self.opened_revision {
            self.start_run();
        } else {
            self.run_wanted = true;
        }
    }

    fn start_run(&mut self) {
        self.run_wanted = false;
        // A recording passes for this run's only as long as the request is the recorded one.
        let is_misleading = |shown: &Rc<Run>| shown.phase == Phase::Recorded && shown.request != self.request;
        self.earlier = Some(self.shown().clone()).filter(|shown| !is_misleading(shown));
        self.run = Rc::new(Run::start(self.run.id + 1, self.request.clone(), self.tab.views()));
    }
}
