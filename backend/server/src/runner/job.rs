//! One variant of a run, while the server works on it.

use std::sync::{Arc, Weak};

use mlirplay_api::diagnostic::Position;
use mlirplay_api::event::{Event, EventBody, Timings};
use mlirplay_api::request::RunRequest;
use mlirplay_api::variant::{Phase, Variant};
use mlirplay_api::verification::Verification;
use mlirplay_api::view::View;
use mlirplay_protocol::compile::CompileNote;
use mlirplay_protocol::progress::Progress;
use mlirplay_protocol::watch::Recorded;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::shared::Shared;
use super::trace::Trace;
use super::worker::Worker;
use crate::admission::Ticket;

pub struct Job {
    pub shared: Arc<Shared>,
    /// For its program, arguments and views. The variant has the rest.
    pub request: Arc<RunRequest>,
    /// The variant's position in its run.
    number: usize,
    pub variant: Variant,
    pub timings: Timings,
    pub verification: Verification,
    /// The reads that have found what fills new memory, in a call of code with checks.
    pub suspects: Vec<Position>,
    /// What has crossed the first calls of the user's own caller.
    pub recorded: Vec<Recorded>,
    /// The request's slot in the queue; none on the command line.
    pub slot: Weak<Ticket>,
    events: UnboundedSender<Event>,
    pub has_emitted: bool,
    /// The lowering that is under way, if its stages are wanted.
    pub trace: Trace,
    /// Workers that run no user code, and are killed after the job so as not to slow it.
    pub idle: Vec<Worker>,
}

impl Job {
    pub fn new(
        shared: Arc<Shared>,
        request: Arc<RunRequest>,
        number: usize,
        variant: Variant,
        slot: Weak<Ticket>,
        events: UnboundedSender<Event>,
    ) -> Self {
        let (timings, verification, suspects, recorded, has_emitted, trace, idle) = Default::default();
        Self {
            shared,
            request,
            number,
            variant,
            timings,
            verification,
            suspects,
            recorded,
            slot,
            events,
            has_emitted,
            trace,
            idle,
        }
    }

    /// For the first target of a request, with the receiver of its events.
    pub fn alone(
        shared: Arc<Shared>,
        request: RunRequest,
        slot: Weak<Ticket>,
    ) -> (Self, UnboundedReceiver<Event>) {
        let (variant, (sender, receiver)) =
            (request.variants(Phase::Call).swap_remove(0), unbounded_channel());
        (Self::new(shared, request.into(), 0, variant, slot, sender), receiver)
    }

    /// As [`Self::alone`], in this job's slot.
    pub fn for_request(&self, request: RunRequest) -> (Self, UnboundedReceiver<Event>) {
        Self::alone(self.shared.clone(), request, self.slot.clone())
    }

    /// For work beside this job's own. Its events are this job's, and its timings are not.
    pub fn helper(&self) -> Self {
        let Self { shared, request, number, variant, slot, events, .. } = self;
        Self::new(shared.clone(), request.clone(), *number, variant.clone(), slot.clone(), events.clone())
    }

    /// A helper whose events go nowhere.
    pub fn silent_helper(&self) -> Self {
        self.held_helper().0
    }

    /// A helper whose events wait in the receiver, for this job to choose from.
    pub fn held_helper(&self) -> (Self, UnboundedReceiver<Event>) {
        let (events, receiver) = unbounded_channel();
        (Self { events, ..self.helper() }, receiver)
    }

    /// Takes back a helper that has done its work.
    pub fn absorb(&mut self, helper: Self) {
        self.has_emitted |= helper.has_emitted;
        self.idle.extend(helper.idle);
        self.recorded.extend(helper.recorded);
    }

    pub fn wants(&self, view: View) -> bool {
        self.request.views.contains(&view)
    }

    /// Whether the bytes of the call are to be shown.
    pub fn wants_memory(&self) -> bool {
        self.wants(View::Memory) || self.wants(View::Convention)
    }

    pub fn emit(&mut self, body: EventBody) {
        self.has_emitted = true;
        // A reader that has gone is about to cancel the job.
        self.events.send(Event { variant: self.number, target: self.variant.target, body }).ok();
    }

    /// Passes on a note that is an event as it stands, or a part of the stages.
    pub fn emit_note(&mut self, note: &CompileNote) {
        self.emit(match note.clone() {
            CompileNote::Activity(_)
            | CompileNote::Routes(_)
            | CompileNote::Kernel(_)
            | CompileNote::Replay(_)
            | CompileNote::StageResult(_)
            | CompileNote::Trying(_) => return,
            CompileNote::Declarations(_) if !self.wants_memory() => return,
            CompileNote::Declarations(declarations) => EventBody::Declarations { declarations },
            CompileNote::Diagnostic(diagnostic) => EventBody::Diagnostic(diagnostic),
            CompileNote::Lowering(progress) => return self.follow_lowering(progress),
            CompileNote::LlvmIr(ir) => EventBody::LlvmIr(ir),
            CompileNote::Assembly(listing) => EventBody::Assembly(listing),
        });
    }

    pub fn follow_lowering(&mut self, progress: Progress) {
        self.trace.add(progress).into_iter().for_each(|event| self.emit(event));
    }
}
