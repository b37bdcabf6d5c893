//! Gets a variant its code, from the cache or from a compiler, and a worker to run it.

use std::sync::Arc;

use mlirplay_api::event::{EventBody, Timings};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::order::Order;
use mlirplay_protocol::process::WorkerRole;
use tokio::time::timeout;

use super::cache::Artifact;
use super::compile;
use super::job::Job;
use super::stop::Stop;
use super::worker::Worker;

/// Code, and a worker that is loading it for one call.
pub struct Loaded {
    pub artifact: Arc<Artifact>,
    pub runner: Worker,
}

/// For a variant that makes no call.
pub async fn compile_only(job: &mut Job, key: CompileJob) -> Result<Arc<Artifact>, Stop> {
    match job.shared.cache.get(&key) {
        Some(artifact) => Ok(emit_cached(job, artifact)),
        // Dropping the worker kills it, before it has been sent a call.
        None => Ok(compile_anew(job, key).await?.artifact),
    }
}

pub async fn load(job: &mut Job, key: CompileJob) -> Result<Loaded, Stop> {
    if let Some(artifact) = job.shared.cache.get(&key) {
        let Loaded { artifact, runner } = load_again(job, artifact).await?;
        return Ok(Loaded { artifact: emit_cached(job, artifact), runner });
    }
    let (pool, role) = (job.shared.pool.clone(), runner_role(job));
    if !matches!(role, WorkerRole::Emulator { .. }) {
        return compile_anew(job, key).await;
    }
    // An emulator without a spare starts while the compiler works. A spare is taken only if there is code.
    let started = if pool.has_spare(role) { None } else { Some(pool.take(role).await?) };
    let Loaded { artifact, runner: compiler } = compile_anew(job, key).await?;
    job.idle.push(compiler);
    match started {
        Some(emulator) => hand_over(job, artifact, emulator).await,
        None => load_again(job, artifact).await,
    }
}

pub async fn load_again(job: &Job, artifact: Arc<Artifact>) -> Result<Loaded, Stop> {
    hand_over(job, artifact, job.shared.pool.take(runner_role(job)).await?).await
}

fn runner_role(job: &Job) -> WorkerRole {
    WorkerRole::runner(job.variant.target, job.variant.options.vlen)
}

/// The worker is the one that has compiled the code, which can run it unless that takes an emulator.
async fn compile_anew(job: &mut Job, key: CompileJob) -> Result<Loaded, Stop> {
    let mut compiler = job.shared.pool.take(WorkerRole::Compiler(job.variant.target)).await?;
    let artifact = Arc::new(compile::compile(job, &key, &mut compiler).await?);
    job.shared.cache.insert(key, artifact.clone());
    job.timings = Timings { run_ns: 0, calls: 0, cached: false, ..artifact.entry.timings };
    Ok(Loaded { artifact, runner: compiler })
}

/// Emits what the compilation of cached code emitted.
fn emit_cached(job: &mut Job, artifact: Arc<Artifact>) -> Arc<Artifact> {
    job.timings = Timings { cached: true, ..Timings::default() };
    artifact.notes.iter().for_each(|note| job.emit_note(note));
    compile::emit_printed(job, &artifact.printed);
    artifact.convention.iter().for_each(|convention| job.emit(EventBody::Convention(convention.clone())));
    artifact
}

async fn hand_over(job: &Job, artifact: Arc<Artifact>, mut runner: Worker) -> Result<Loaded, Stop> {
    let sent =
        timeout(job.shared.limits.compile_time, runner.send(&Order::Code(&artifact.code).encode())).await;
    sent.map_err(|_| Stop::Lost("the worker does not respond".to_owned()))?;
    Ok(Loaded { artifact, runner })
}
