//! Follows a worker while it parses, compiles or interprets.

use std::borrow::Cow;
use std::sync::Arc;

use bytes::Bytes;
use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::EventBody;
use mlirplay_api::request::{Disassembly, InspectRequest, Inspection};
use mlirplay_protocol::caller::CallerJob;
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::compiling::{CompileReport, NOTE_BYTES};
use mlirplay_protocol::convert::Conversion;
use mlirplay_protocol::frame::{Encoded, FrameError, FrameKind};
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use mlirplay_values::limits::Limits;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::cache::Artifact;
use super::job::Job;
use super::shared::Shared;
use super::stop::{Stop, TRANSLATING};
use super::views;
use super::worker::{Heard, Worker};

/// What an entry of the cache holds besides its texts and code.
const ARTIFACT_BYTES: usize = 1024;

pub struct Compilation<'a> {
    worker: &'a mut Worker,
    shared: Arc<Shared>,
    limits: Limits,
    activity: String,
    /// Both output streams: what passes print, and the last words of an abort.
    printed: Vec<u8>,
    code: Option<Bytes>,
    note_bytes: usize,
    /// Clang at work on the job's caller, until the compiler asks for that.
    translation: JoinSet<Result<Arc<Vec<u8>>, Stop>>,
}

pub async fn inspect(shared: &Arc<Shared>, request: &InspectRequest) -> Result<Inspection, Stop> {
    let _busy = shared.pool.begin_job();
    let mut worker = shared.pool.take(WorkerRole::Inspector).await?;
    let mut compilation = Compilation::new(&mut worker, shared.clone(), shared.limits);
    match compilation.follow(&Order::Inspect(Cow::Borrowed(request)), drop).await? {
        CompileReport::Inspected(inspection) => Ok(inspection),
        _ => Err(FrameError::Malformed.into()),
    }
}

pub async fn disassemble(shared: &Arc<Shared>, bytecode: &[u8]) -> Result<Disassembly, Stop> {
    let _busy = shared.pool.begin_job();
    let mut worker = shared.pool.take(WorkerRole::Inspector).await?;
    let mut said = Vec::new();
    let keep = |note| {
        if let CompileNote::Diagnostic(diagnostic) = note {
            said.push(diagnostic);
        }
    };
    match Compilation::new(&mut worker, shared.clone(), shared.limits)
        .follow(&Order::Disassemble(bytecode), keep)
        .await?
    {
        CompileReport::Disassembled(disassembly) => Ok(disassembly),
        CompileReport::Refused(status) => Err(Stop::Explained(status, said)),
        _ => Err(FrameError::Malformed.into()),
    }
}

pub async fn compile(job: &mut Job, compile_job: &CompileJob, worker: &mut Worker) -> Result<Artifact, Stop> {
    let mut compilation = Compilation::new(worker, job.shared.clone(), job.shared.limits);
    compile_job.linked_caller().cloned().into_iter().for_each(|caller| compilation.start_translating(caller));
    let (mut notes, mut routes, mut kernel) = (Vec::new(), None, None);
    let order = Order::Compile(Cow::Borrowed(compile_job));
    let forward = |note| match note {
        CompileNote::Routes(probed) => routes = Some(*probed),
        CompileNote::Kernel(described) => kernel = Some(described),
        note => {
            job.emit_note(&note);
            notes.push(note);
        }
    };
    let ended = compilation.follow(&order, forward).await;
    let printed = String::from_utf8_lossy(&compilation.printed).into_owned();
    emit_printed(job, &printed);
    // It is worth having even if the code then failed to link.
    let mut convention = None;
    if let Some(routes) = routes {
        let made = convention.insert(views::convention(job, routes).await?);
        job.emit(EventBody::Convention(made.clone()));
    }

    let is_error =
        |note: &CompileNote| matches!(note, CompileNote::Diagnostic(it) if it.severity == Severity::Error);
    match (ended?, compilation.code) {
        (CompileReport::Compiled(entry), Some(code)) => {
            let bytes = (ARTIFACT_BYTES + code.len() + compilation.note_bytes + printed.len()) as u64;
            Ok(Artifact { code, entry: *entry, notes, convention, kernel, printed, bytes })
        }
        (CompileReport::Refused(status), _) => {
            Err(Stop::Refused { status, is_explained: notes.iter().any(is_error) })
        }
        _ => Err(FrameError::Malformed.into()),
    }
}

/// What passes print is no part of the program's own output.
pub fn emit_printed(job: &mut Job, printed: &str) {
    if !printed.is_empty() {
        job.emit(EventBody::Stderr { text: printed.to_owned() });
    }
}

impl<'a> Compilation<'a> {
    pub fn new(worker: &'a mut Worker, shared: Arc<Shared>, limits: Limits) -> Self {
        Self {
            worker,
            shared,
            limits,
            activity: "parsing".to_owned(),
            printed: Vec::new(),
            code: None,
            note_bytes: 0,
            translation: JoinSet::new(),
        }
    }

    fn start_translating(&mut self, caller: CallerJob) {
        let shared = self.shared.clone();
        self.translation
            .spawn(async move { shared.clang.translate(&caller, &shared.pool, &shared.limits).await });
    }

    /// Gives the order, and returns the report that ends it.
    pub async fn follow(
        &mut self,
        order: &Order<'_>,
        on_note: impl FnMut(CompileNote),
    ) -> Result<CompileReport<'static>, Stop> {
        let limit = self.limits.compile_time;
        let work = async {
            self.worker.send(&order.encode()).await;
            self.listen(on_note).await
        };
        match timeout(limit, work).await {
            // None of the program has run, so it cannot have garbled the report.
            Ok(Err(Stop::Protocol(error))) if error != FrameError::TooLarge => {
                Err(Stop::Lost(error.to_string()))
            }
            Ok(ended) => ended,
            Err(_) => Err(Stop::compile_timeout(&self.activity, limit)),
        }
    }

    async fn listen(&mut self, mut on_note: impl FnMut(CompileNote)) -> Result<CompileReport<'static>, Stop> {
        let max_frame_bytes = NOTE_BYTES.max(self.limits.file_bytes as usize);
        let last = loop {
            let (kind, payload) = match self.worker.listen(max_frame_bytes).await? {
                Heard::Frame { kind: FrameKind::Convert, payload } => {
                    let Shared { converter, pool, .. } = &*self.shared;
                    let converted =
                        converter.convert(Conversion::decode(&payload)?, pool, &self.limits).await?;
                    self.worker.send(&converted.encode()).await;
                    continue;
                }
                Heard::Frame { kind: kind @ FrameKind::Translate, .. } => {
                    TRANSLATING.clone_into(&mut self.activity);
                    let translation =
                        self.translation.join_next().await.ok_or(FrameError::Kind(kind))???;
                    self.worker.send(&Encoded::opaque(FrameKind::Translated, &translation)).await;
                    continue;
                }
                Heard::Frame { kind, payload } => (kind, payload),
                Heard::Output(_, bytes) => {
                    self.print(&bytes)?;
                    continue;
                }
                Heard::Exit(status) => {
                    self.drain()?;
                    return Err(Stop::compiler_exit(status, &self.activity, &self.printed, &self.limits));
                }
            };
            match self.decode(kind, &payload)? {
                CompileReport::Note(note) => match *note {
                    CompileNote::Activity(activity) => self.activity = activity,
                    note => on_note(note),
                },
                // A copy, since the frame shares a larger buffer, which the cache must not keep.
                CompileReport::Code(code) if self.code.is_none() => {
                    self.code = Some(Bytes::copy_from_slice(&code))
                }
                CompileReport::Code(_) | CompileReport::Translated(_) => {
                    return Err(FrameError::Kind(kind).into());
                }
                CompileReport::Compiled(entry) => break CompileReport::Compiled(entry),
                CompileReport::Refused(status) => break CompileReport::Refused(status),
                CompileReport::Inspected(inspection) => break CompileReport::Inspected(inspection),
                CompileReport::Disassembled(text) => break CompileReport::Disassembled(text),
                CompileReport::Interpreted(found) => break CompileReport::Interpreted(found),
                CompileReport::Unavailable(reason) => return Err(Stop::Unavailable(reason)),
            }
        };
        self.drain()?;
        Ok(last)
    }

    fn decode<'p>(&mut self, kind: FrameKind, payload: &'p [u8]) -> Result<CompileReport<'p>, FrameError> {
        if !CompileReport::is_code(kind) {
            self.note_bytes += payload.len();
        }
        if self.note_bytes > NOTE_BYTES {
            Err(FrameError::TooLarge)
        } else {
            CompileReport::decode(kind, payload)
        }
    }

    fn drain(&mut self) -> Result<(), Stop> {
        let rest: Vec<_> = self.worker.drain().collect();
        rest.iter().try_for_each(|(_, bytes)| self.print(bytes))
    }

    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.printed.extend_from_slice(bytes);
        if self.printed.len() as u64 <= self.limits.output_bytes {
            return Ok(());
        }
        self.printed.truncate(self.limits.output_bytes as usize);
        Err(Stop::output_limit(&format!("while {}, the compiler", self.activity), &self.limits))
    }
}
