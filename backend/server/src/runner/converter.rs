//! Runs IREE's converter for a worker that asks, and keeps its latest answers.
//!
//! The inspector, the interpreter and the compiler of each target all ask the same of it, mostly at once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::MIB;
use mlirplay_api::event::Status;
use mlirplay_protocol::compiling::CompileReport;
use mlirplay_protocol::convert::{Conversion, Converted, Ending, IREE_VERSION};
use mlirplay_protocol::frame::FrameError;
use mlirplay_protocol::process::{CONVERTER_PROGRAM, WorkerRole};
use mlirplay_protocol::running::MAX_MESSAGE_BYTES;
use mlirplay_values::limits::Limits;
use mlirplay_values::size::size;

use super::answers::Answers;
use super::pool::Pool;
use super::stop::Stop;
use super::worker::{Heard, Stream, Worker};

/// Names the folder that the converter's wheel was installed into.
const VARIABLE: &str = "MLIRPLAY_CONVERTER";
/// A module may grow to this many times the limit on a request. Its generic form with locations is long.
const GROWTH: u64 = 4;
/// Only the first messages are shown.
const MESSAGE_BYTES: usize = MIB as usize;

pub struct Converter {
    /// Why there is none, if so.
    pub absence: Option<String>,
    answers: Answers<Conversion, Converted>,
}

/// The converter's folder: the one that is named, else `converter` beside the worker, else the one that `./dev` keeps in
/// `cache`, which serves a `cargo install`. The error says how to get it.
pub fn find(worker: &Path, cache: Option<&Path>) -> Result<PathBuf, String> {
    let places = match std::env::var_os(VARIABLE) {
        Some(named) => vec![named.into()],
        None => {
            let cached = cache.map(|cache| cache.join(format!("iree-{IREE_VERSION}")));
            [worker.with_file_name("converter")].into_iter().chain(cached).collect()
        }
    };
    let has_it = |folder: &PathBuf| {
        folder.join(CONVERTER_PROGRAM).is_file()
            && folder.join(format!("iree_base_compiler-{IREE_VERSION}.dist-info")).is_dir()
    };
    places.iter().filter_map(|folder| folder.canonicalize().ok()).find(has_it).ok_or_else(|| {
        format!(
            "Install it with `pip install --no-deps --target DIR iree-base-compiler=={IREE_VERSION}`, and start \
             mlirplay with {VARIABLE}=DIR. In a checkout, `./dev build` installs it."
        )
    })
}

impl Converter {
    pub fn new(absence: Option<String>) -> Self {
        let bytes = |asked: &Conversion, answer: Option<&Converted>| {
            asked.input.len() + answer.map_or(0, |it| it.text.len())
        };
        Self { absence, answers: Answers::new(bytes) }
    }

    /// The caller sets the deadline. Dropping the future kills the converter.
    pub async fn convert(
        &self,
        conversion: Conversion,
        pool: &Pool,
        limits: &Limits,
    ) -> Result<Arc<Converted>, Stop> {
        if let Some(advice) = &self.absence {
            return Ok(Converted { ending: Ending::NotInstalled, text: advice.clone() }.into());
        }
        let conversion = Arc::new(conversion);
        let run = async {
            let mut worker = pool.take(WorkerRole::Converter).await?;
            worker.send(&conversion.encode()).await;
            follow(&mut worker, limits).await
        };
        self.answers.get(conversion.clone(), run).await
    }
}

async fn follow(worker: &mut Worker, limits: &Limits) -> Result<Converted, Stop> {
    let (mut module, mut messages, most) =
        (Vec::new(), Vec::new(), limits.request_bytes.saturating_mul(GROWTH));
    let mut keep = |stream, bytes: Vec<u8>| {
        match stream {
            Stream::Stdout => module.extend(bytes),
            Stream::Stderr if messages.len() < MESSAGE_BYTES => messages.extend(bytes),
            Stream::Stderr => {}
        }
        if module.len() as u64 <= most {
            return Ok(());
        }
        let message =
            format!("the converted module is larger than {}, {GROWTH} times --max-request", size(most));
        Err(Stop::new(Status::OutOfMemory, message, "Pass large constants as arguments instead."))
    };
    let status = loop {
        match worker.listen(MAX_MESSAGE_BYTES).await? {
            Heard::Output(stream, bytes) => keep(stream, bytes)?,
            Heard::Exit(status) => break status,
            Heard::Frame { kind, payload } => match CompileReport::decode(kind, &payload)? {
                CompileReport::Unavailable(reason) => return Err(Stop::Unavailable(reason)),
                _ => return Err(FrameError::Kind(kind).into()),
            },
        }
    };
    worker.drain().try_for_each(|(stream, bytes)| keep(stream, bytes))?;
    let (ending, text) = match status.and_then(|status| status.code()) {
        Some(0) => (Ending::Succeeded, module),
        Some(1) => (Ending::Refused, messages),
        // It often crashes just after it has said what it cannot do.
        _ if String::from_utf8_lossy(&messages).contains(": error: ") => (Ending::Refused, messages),
        _ => return Err(Stop::converter_exit(status, &messages, limits)),
    };
    Ok(Converted { ending, text: String::from_utf8_lossy(&text).into_owned() })
}
