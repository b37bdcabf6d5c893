//! What can happen to the state, and what comes of it.

use std::rc::Rc;

use mlirplay_api::diagnostic::{Fix, FixedField};
use mlirplay_api::event::Event;
use mlirplay_api::request::{Inspection, RunRequest};
use mlirplay_api::view::View;
use mlirplay_values::trace::Pause;

use super::document::Document;
use super::edit::Edit;
use super::fields::{Pane, State};
use super::history::Direction;
use super::place::{Fragment, Place, Tab};
use super::preferences::Preferences;
use super::run::{Phase, Run};
use super::shown_values::Values;
use crate::drafts::{Draft, Saved, Summary};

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
    /// Asks for the generated C caller as the user's own, or gives up on it.
    GenerateCaller(bool),
    /// `None` once the cursor is there.
    GoToCallerLine(Option<u32>),
    KeepAsDraft,
    Saved {
        summary: Summary,
        request: Rc<RunRequest>,
        outcome: Saved,
    },
    /// The open draft, as another tab left it.
    CatchUp(Box<Draft>),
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
    ViewsFetched {
        run: u32,
        views: &'static [View],
        reply: Result<Vec<Event>, String>,
    },
    SelectLine(Option<u32>),
    /// Opens the Values tab at this step.
    Pause(Option<Pause>),
    ValuesFetched(Values),
    Pin(Option<Rc<RunRequest>>),
    Notify(Option<String>),
    Prefer(Preferences),
}

impl State {
    pub fn new(place: Place, fragment: Fragment, preferences: Preferences) -> Self {
        let Fragment { tab, target, step, pinned } = fragment;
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
            shelved_callers: Rc::default(),
            is_generating_caller: false,
            wanted_caller_line: None,
            earlier: None,
            run_wanted: false,
            has_asked_to_run: false,
            line: None,
            pause: None,
            values: None,
            pinned: None,
            pinned_link: pinned,
            notice: None,
            preferences,
        }
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Go(place) => self.go(place),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::Show(Fragment { tab, target, step, pinned }) => {
                self.pinned_link = pinned.or(self.pinned_link.take());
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
            Action::GenerateCaller(is_wanted) => self.is_generating_caller = is_wanted,
            Action::GoToCallerLine(line) => {
                self.wanted_caller_line = line;
                self.enlarged = self.enlarged.filter(|&pane| pane == Pane::Call);
            }
            Action::KeepAsDraft => self.keep_as_draft(),
            Action::Saved { summary, request, outcome } => self.saved(summary, request, outcome),
            Action::CatchUp(draft) => self.catch_up(*draft),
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
            Action::ViewsFetched { run, views, reply } if run == self.run.id => {
                Rc::make_mut(&mut self.run).receive_views(views, reply)
            }
            Action::Inspected { .. }
            | Action::Received { .. }
            | Action::Ended { .. }
            | Action::ViewsFetched { .. } => {}
            Action::SelectLine(line) => self.line = line,
            Action::Pause(pause) => (self.pause, self.tab) = (pause, Tab::Values),
            Action::ValuesFetched(values) => self.receive_values(values),
            Action::Pin(request) => self.pin(request),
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

    /// The views that the open tab shows and the latest run lacks, if they are to be fetched now.
    pub fn views_to_fetch(&self) -> Option<&'static [View]> {
        let (run, views) = (&self.run, self.tab.views());
        // Callers are written from what the call did.
        let is_too_early = run.variants.is_empty() || run.is_running() && views.contains(&View::Callers);
        let is_missing = views.iter().any(|view| !run.views.contains(view));
        (is_missing && !is_too_early && run.views_failure.is_none()).then_some(views)
    }

    /// Whether nothing was edited since the run began.
    pub fn run_is_current(&self) -> bool {
        self.run.request == self.request
    }

    /// The run whose results are on show.
    pub fn shown(&self) -> &Rc<Run> {
        self.earlier.as_ref().filter(|_| !self.run.has_output()).unwrap_or(&self.run)
    }

    /// Whether those are left from a run before the latest.
    pub fn shows_earlier_run(&self) -> bool {
        let shown = self.shown();
        shown.id != self.run.id && shown.phase != Phase::Recorded && shown.has_output()
    }

    /// Only what the open tab makes use of.
    pub fn fragment(&self) -> Fragment {
        let target = self.target.filter(|_| matches!(self.tab, Tab::Convention | Tab::Lowering));
        let step = self.step.clone().filter(|_| self.tab == Tab::Lowering);
        let pinned =
            self.pinned_link.clone().filter(|_| matches!(self.place, Place::Link(_) | Place::Embed(_)));
        Fragment { tab: self.tab, target, step, pinned }
    }

    pub(super) fn go(&mut self, place: Place) {
        if !matches!(place, Place::Lessons(_)) {
            self.enlarged = self.enlarged.filter(|&pane| pane != Pane::Lesson);
        }
        (self.place, self.visit, self.notice) = (place, self.visit + 1, None);
        self.pinned_link = None;
    }

    fn pin(&mut self, request: Option<Rc<RunRequest>>) {
        match request {
            Some(_) => self.tab = Tab::Compare,
            None if self.tab == Tab::Compare => self.tab = Tab::Results,
            None => {}
        }
        (self.pinned, self.pinned_link) = (request, None);
        // A draft keeps it, since it may be all that is left of an earlier version.
        self.edited |= self.is_draft();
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
        // Opening a tab again is how a user retries its views.
        if self.run.views_failure.is_some() {
            Rc::make_mut(&mut self.run).views_failure = None;
        }
    }

    fn fix(&mut self, fix: &Fix) {
        let edit = match fix.field {
            FixedField::Source => fix.apply(&self.request.source).map(Edit::Source),
            FixedField::Pipeline => {
                let fixed = self.request.options.pipeline.as_deref().and_then(|pipeline| fix.apply(pipeline));
                fixed.map(|pipeline| Edit::Pipeline(Some(pipeline)))
            }
            FixedField::Caller => self
                .request
                .caller
                .as_ref()
                .and_then(|caller| fix.apply(&caller.source))
                .map(Edit::CallerText),
        };
        if let Some(edit) = edit {
            self.apply(Action::ReplaceAndRun(edit));
        }
    }

    fn inspected(&mut self, inspection: Option<Inspection>) {
        let is_unanswered = inspection.is_none();
        if let Some(inspection) = inspection {
            self.inspected_revision = self.revision;
            self.follow(inspection);
        }
        // Following it may have changed what is to be inspected.
        if self.run_wanted && (is_unanswered || self.is_inspected()) {
            self.start_run();
        }
    }

    /// The entry and the arguments may belong to another program until the source has been inspected.
    fn want_run(&mut self) {
        self.has_asked_to_run = true;
        if self.is_inspected() || self.revision == self.opened_revision {
            self.start_run();
        } else {
            self.run_wanted = true;
        }
    }

    pub(super) fn start_run(&mut self) {
        (self.run_wanted, self.pause) = (false, None);
        // A recording passes for this run's only as long as the request is the recorded one.
        let is_misleading = |shown: &Rc<Run>| shown.phase == Phase::Recorded && shown.request != self.request;
        self.earlier = Some(self.shown().clone()).filter(|shown| !is_misleading(shown));
        self.run = Rc::new(Run::start(self.run.id + 1, self.request.clone(), self.tab.views()));
    }
}
