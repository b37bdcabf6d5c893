//! One run, as far as its events have arrived.

use std::rc::Rc;

use mlirplay_api::convention::Memory;
use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::event::{Call, Event, EventBody, Status, Timings};
use mlirplay_api::request::{RunRequest, ViewsRequest};
use mlirplay_api::snippet::{Outcome, Recording};
use mlirplay_api::verification::{Reference, Verification};
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_values::value::Value;

#[derive(Clone, Debug)]
pub struct Run {
    /// Replies to any other are stale.
    pub id: u32,
    /// Without its views.
    pub request: Rc<RunRequest>,
    /// Those that were asked for with the run, or have been fetched since.
    pub views: Vec<View>,
    /// Why the last request for more of them failed.
    pub views_failure: Option<String>,
    pub phase: Phase,
    pub variants: Vec<Rc<VariantRun>>,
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
pub struct VariantRun {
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
    pub reference: Option<Rc<SharedReference>>,
    /// A result, or an argument that the call changed, holds a NaN or an infinity.
    pub is_non_finite: bool,
    pub verification: Verification,
    /// Every other event, for the tab that asked for it.
    pub views: Vec<Rc<EventBody>>,
    /// Why views that were fetched afterwards are missing, as when making them took too long.
    views_error: Option<Diagnostic>,
    pub status: Option<Status>,
    pub timings: Timings,
}

/// What the interpreter gave.
#[derive(Debug)]
pub struct SharedReference {
    pub results: Vec<Rc<Value>>,
    pub arguments: Vec<Rc<Value>>,
    pub stdout: Rc<String>,
}

fn shared(values: Vec<Value>) -> Vec<Rc<Value>> {
    values.into_iter().map(Rc::new).collect()
}

impl Run {
    pub(super) fn none(request: Rc<RunRequest>) -> Self {
        Self { phase: Phase::Finished, variants: Vec::new(), ..Self::start(0, request, &[]) }
    }

    pub(super) fn start(id: u32, request: Rc<RunRequest>, views: &[View]) -> Self {
        let variants = request.targets.iter().map(|&target| Rc::new(VariantRun::new(target))).collect();
        // Only the call itself can tell what it did to memory. Every other view can be fetched afterwards.
        let views = [views, &[View::Memory]].concat();
        Self { id, request, views, views_failure: None, phase: Phase::Running, variants }
    }

    pub fn recorded(request: Rc<RunRequest>, recording: &Recording) -> Self {
        let events = |(variant, &target)| Some(recording.on(target)?.events(variant));
        let events = request.targets.iter().enumerate().filter_map(events).flatten().collect();
        let mut run = Self::start(0, request, &[]);
        run.receive(events);
        Self { phase: Phase::Recorded, ..run }
    }

    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    /// Whether every variant came to an end of its own.
    pub fn is_complete(&self) -> bool {
        self.phase == Phase::Finished && !self.variants.is_empty()
    }

    pub(super) fn has_output(&self) -> bool {
        self.variants
            .iter()
            .any(|variant| variant.status.is_some() || variant.has_printed() || variant.reference.is_some())
    }

    pub fn on(&self, target: Target) -> Option<&Rc<VariantRun>> {
        self.variants.iter().find(|run| run.target == target)
    }

    /// One for each variant that is done.
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.variants.iter().filter_map(|variant| variant.outcome()).collect()
    }

    pub(super) fn receive(&mut self, events: Vec<Event>) {
        if !self.is_running() {
            return;
        }
        for Event { variant, body, .. } in events {
            if let Some(run) = self.variants.get_mut(variant) {
                Rc::make_mut(run).receive(body);
            }
        }
        if self.variants.iter().all(|variant| variant.status.is_some()) {
            self.phase = Phase::Finished;
        }
    }

    pub fn request_on(&self, target: Target) -> RunRequest {
        RunRequest { targets: vec![target], ..(*self.request).clone() }
    }

    /// Asks for more views of this run, without running it again.
    pub fn views_request(&self, views: &[View]) -> ViewsRequest {
        let memory =
            self.variants.iter().map(|it| it.memory().filter(|_| views.contains(&View::Callers)).cloned());
        ViewsRequest {
            request: RunRequest { views: views.to_vec(), ..(*self.request).clone() },
            memory: memory.collect(),
        }
    }

    pub(super) fn receive_views(&mut self, views: &[View], reply: Result<Vec<Event>, String>) {
        let events = match reply {
            Ok(events) => events,
            Err(message) => return self.views_failure = Some(message),
        };
        self.views.extend(views);
        for Event { variant, body, .. } in events {
            if let Some(run) = self.variants.get_mut(variant) {
                Rc::make_mut(run).receive_view(body);
            }
        }
    }

    pub(super) fn stop(&mut self) {
        if self.is_running() {
            self.phase = Phase::Stopped;
        }
    }

    /// The reply is over, which is a failure unless every variant was done.
    pub(super) fn end(&mut self, error: Option<String>) {
        if self.is_running() {
            self.phase = Phase::Failed(error.unwrap_or_else(|| "The connection was lost.".to_owned()));
        }
    }
}

impl VariantRun {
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
            reference: None,
            is_non_finite: false,
            verification: Verification::default(),
            views: Vec::new(),
            views_error: None,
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
                let mut computed = results.iter().chain(arguments.iter().filter(|it| it.changed));
                self.is_non_finite = computed.any(|it| it.elements.has_nan_or_infinity());
                (self.results, self.arguments) = (shared(results), shared(arguments));
            }
            EventBody::Reference(Reference { results, arguments, stdout }) => {
                let (results, arguments) = (shared(results), shared(arguments));
                self.reference = Some(Rc::new(SharedReference { results, arguments, stdout: stdout.into() }));
            }
            EventBody::Done { status, timings, verification } => {
                (self.status, self.timings, self.verification) = (Some(status), timings, verification);
            }
            view => self.views.push(Rc::new(view)),
        }
    }

    /// What the compiler repeats of the run, or says of its own ending, must not change what the run came to.
    fn receive_view(&mut self, event: EventBody) {
        match event {
            EventBody::Diagnostic(error) if error.severity == Severity::Error => {
                _ = self.views_error.get_or_insert(error)
            }
            EventBody::Diagnostic(known) if self.diagnostics.contains(&known) => {}
            EventBody::Diagnostic(new) if self.status.is_some() => self.diagnostics.push(new),
            EventBody::Diagnostic(_)
            | EventBody::Queued { .. }
            | EventBody::Stderr { .. }
            | EventBody::Done { .. } => {}
            view => self.views.push(Rc::new(view)),
        }
    }

    pub fn memory(&self) -> Option<&Memory> {
        self.views
            .iter()
            .find_map(|view| if let EventBody::Memory(found) = &**view { Some(found) } else { None })
    }

    /// What a tab of views has to explain.
    pub fn error_of_views(&self) -> Option<&Diagnostic> {
        self.views_error.as_ref().or(self.error())
    }

    pub fn is_miscompiled(&self) -> bool {
        self.status == Some(Status::Miscompiled)
    }

    /// Whether its values may tell why it came out as it did.
    pub fn needs_explaining(&self) -> bool {
        self.is_non_finite || self.status == Some(Status::Crashed)
    }

    /// The reference, unless the compiled code has given the very same.
    pub fn distinct_reference(&self) -> Option<&SharedReference> {
        self.reference.as_deref().filter(|_| self.status != Some(Status::Ok) || self.verification.rounding)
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
            verification: self.verification.clone(),
            reference: None,
        })
    }
}
