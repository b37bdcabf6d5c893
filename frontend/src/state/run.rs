//! One run, as far as its events have arrived.

use std::rc::Rc;

use mlirplay_model::diagnostic::{Diagnostic, Severity};
use mlirplay_model::event::{Call, Event, EventBody, Status, Timings};
use mlirplay_model::request::{RunRequest, View};
use mlirplay_model::snippet::Outcome;
use mlirplay_model::target::Target;
use mlirplay_model::value::Value;

#[derive(Clone, Debug)]
pub struct Run {
    /// Replies to any other are stale.
    pub id: u32,
    /// Without its views.
    pub request: Rc<RunRequest>,
    pub views: &'static [View],
    pub phase: Phase,
    pub targets: Vec<Rc<TargetRun>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    Finished,
    Stopped,
    /// The server refused the run, or the connection broke.
    Failed(String),
    /// It was made when a snippet was shared.
    Recorded,
}

#[derive(Clone, Debug)]
pub struct TargetRun {
    pub target: Target,
    /// Its position in the server's queue, while it waits there.
    pub queued: Option<u32>,
    pub diagnostics: Vec<Diagnostic>,
    pub call: Option<Rc<Call>>,
    pub stdout: Rc<String>,
    pub stderr: Rc<String>,
    pub results: Vec<Rc<Value>>,
    /// As they are after the call.
    pub arguments: Vec<Rc<Value>>,
    /// Every other event, for the tab that asked for it.
    pub views: Vec<Rc<EventBody>>,
    pub status: Option<Status>,
    pub timings: Timings,
}

impl Run {
    pub(super) fn none(request: Rc<RunRequest>) -> Self {
        Self { id: 0, request, views: &[], phase: Phase::Finished, targets: Vec::new() }
    }

    pub(super) fn start(id: u32, request: Rc<RunRequest>, views: &'static [View]) -> Self {
        let targets = request.targets.iter().map(|&target| Rc::new(TargetRun::new(target))).collect();
        Self { id, request, views, phase: Phase::Running, targets }
    }

    pub fn recorded(request: Rc<RunRequest>, outcomes: &[Outcome]) -> Self {
        let mut run = Self::start(0, request, &[]);
        run.receive(outcomes.iter().flat_map(Outcome::events).collect());
        Self { phase: Phase::Recorded, ..run }
    }

    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    /// Whether every target came to an end of its own.
    pub fn is_complete(&self) -> bool {
        self.phase == Phase::Finished && !self.targets.is_empty()
    }

    pub(super) fn has_spoken(&self) -> bool {
        self.targets.iter().any(|target| target.status.is_some() || target.has_printed())
    }

    pub fn on(&self, target: Target) -> Option<&Rc<TargetRun>> {
        self.targets.iter().find(|run| run.target == target)
    }

    /// One for each target that is done.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.targets.iter().filter_map(|target| target.outcome()).collect()
    }

    pub(super) fn receive(&mut self, events: Vec<Event>) {
        if !self.is_running() {
            return;
        }
        for Event { target, body } in events {
            if let Some(run) = self.targets.iter_mut().find(|run| run.target == target) {
                Rc::make_mut(run).receive(body);
            }
        }
        if self.targets.iter().all(|target| target.status.is_some()) {
            self.phase = Phase::Finished;
        }
    }

    pub(super) fn stop(&mut self) {
        if self.is_running() {
            self.phase = Phase::Stopped;
        }
    }

    /// The reply is over, which is a failure unless every target was done.
    pub(super) fn end(&mut self, error: Option<String>) {
        if self.is_running() {
            self.phase = Phase::Failed(error.unwrap_or_else(|| "The connection was lost.".to_owned()));
        }
    }
}

impl TargetRun {
    fn new(target: Target) -> Self {
        Self {
            target,
            queued: None,
            diagnostics: Vec::new(),
            call: None,
            stdout: Rc::default(),
            stderr: Rc::default(),
            results: Vec::new(),
            arguments: Vec::new(),
            views: Vec::new(),
            status: None,
            timings: Timings::default(),
        }
    }

    fn receive(&mut self, event: EventBody) {
        self.queued = None;
        match event {
            EventBody::Queued { position } => self.queued = Some(position),
            EventBody::Diagnostic(diagnostic) => self.diagnostics.push(diagnostic),
            EventBody::Call(call) => self.call = Some(Rc::new(call)),
            EventBody::Stdout { text } => Rc::make_mut(&mut self.stdout).push_str(&text),
            EventBody::Stderr { text } => Rc::make_mut(&mut self.stderr).push_str(&text),
            EventBody::Result { results, arguments } => {
                self.results = results.into_iter().map(Rc::new).collect();
                self.arguments = arguments.into_iter().map(Rc::new).collect();
            }
            EventBody::Done { status, timings } => (self.status, self.timings) = (Some(status), timings),
            view => self.views.push(Rc::new(view)),
        }
    }

    pub fn has_printed(&self) -> bool {
        !self.stdout.is_empty() || !self.stderr.is_empty()
    }

    /// The passes and internal steps that ran, as a pipeline that runs again on any target.
    pub fn pipeline(&self) -> Option<&str> {
        let from_view = self.views.iter().find_map(|view| match &**view {
            EventBody::Pipeline(pipeline) => Some(pipeline.with_internal.as_str()),
            _ => None,
        });
        from_view.or_else(|| Some(&self.call.as_ref()?.pipeline))
    }

    /// The diagnostic that explains a failure.
    pub fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
    }

    fn outcome(&self) -> Option<Outcome> {
        let values = |values: &[Rc<Value>]| values.iter().map(|value| Value::clone(value)).collect();
        let (status, call) = (self.status?, self.call.as_deref());
        Some(Outcome {
            target: self.target,
            status,
            entry: call.map(|call| call.signature.function.name.clone()),
            made_up_args: call.and_then(|call| call.made_up_args.clone()),
            pipeline: call.map(|call| call.pipeline.clone()),
            results: values(&self.results),
            arguments: values(&self.arguments),
            stdout: self.stdout.to_string(),
            output_cut: status == Status::OutputLimit,
            diagnostics: self.diagnostics.clone(),
        })
    }
}
