//! Has clang translate a caller, in a worker of its own, and keeps its latest answers.
//!
//! So an edit of the kernel does not parse `<iostream>` again, and a compiler needs no access to headers.

use std::borrow::Cow;
use std::sync::Arc;

use mlirplay_protocol::caller::CallerJob;
use mlirplay_protocol::compiling::{CompileReport, NOTE_BYTES};
use mlirplay_protocol::frame::FrameError;
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use mlirplay_values::limits::Limits;

use super::answers::Answers;
use super::pool::Pool;
use super::stop::Stop;
use super::worker::{Heard, Worker};

/// Enough for the last words of a crash.
const PRINTED_BYTES: usize = 1 << 16;

pub struct Clang(Answers<CallerJob, Vec<u8>>);

impl Clang {
    pub fn new() -> Self {
        Self(Answers::new(|job, answer| job.caller.source.len() + answer.map_or(0, Vec::len)))
    }

    /// Returns an encoded `Translation`. Whoever asks sets the deadline, and dropping the future kills clang.
    pub async fn translate(
        &self,
        job: &CallerJob,
        pool: &Pool,
        limits: &Limits,
    ) -> Result<Arc<Vec<u8>>, Stop> {
        let run = async {
            let mut worker = pool.take(WorkerRole::Clang).await?;
            worker.send(&Order::Translate(Cow::Borrowed(job)).encode()).await;
            let translation = follow(&mut worker, limits).await?;
            pool.retire(worker);
            Ok(translation)
        };
        self.0.get(job.clone().into(), run).await
    }
}

async fn follow(worker: &mut Worker, limits: &Limits) -> Result<Vec<u8>, Stop> {
    let mut printed = Vec::new();
    loop {
        match worker.listen(NOTE_BYTES).await? {
            Heard::Output(_, bytes) if printed.len() < PRINTED_BYTES => printed.extend(bytes),
            Heard::Output(..) => {}
            Heard::Exit(status) => return Err(Stop::clang_exit(status, &printed, limits)),
            Heard::Frame { kind, payload } => {
                return match CompileReport::decode(kind, &payload)? {
                    CompileReport::Translated(bytes) => Ok(bytes.into_owned()),
                    CompileReport::Unavailable(reason) => Err(Stop::Unavailable(reason)),
                    _ => Err(FrameError::Kind(kind).into()),
                };
            }
        }
    }
}
