//! Runs two requests, and times their calls in turns, so that a change in the machine's load meets both alike.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mlirplay_api::comparison::{CompareRequest, Comparison, Side};
use mlirplay_api::event::Status;
use mlirplay_api::options::MAX_REPEAT;
use mlirplay_api::request::RunRequest;
use mlirplay_protocol::compile::CompileJob;

use super::cache::Artifact;
use super::job::Job;
use super::stop::Stop;
use super::upload::Upload;
use super::{call, caller, code, variant};

const TURNS: usize = 9;
/// A quick call is repeated for about this long in each turn, which also warms the caches.
const TURN_TIME: Duration = Duration::from_millis(10);
/// Each repetition restores the arguments first, which is no part of the time, but may take far longer than the call.
const RESTORED_BYTES_PER_TURN: u64 = 64 << 20;

struct Contestant {
    job: Job,
    artifact: Arc<Artifact>,
    upload: Upload,
}

pub async fn compare(job: &Job, CompareRequest { a, b }: CompareRequest) -> Result<Comparison, Stop> {
    let requests = [a, b].map(|request| RunRequest { views: Vec::new(), ..request });
    let has_caller = requests.iter().any(|request| request.caller.is_some());
    let side = async |request: &RunRequest| Side {
        outcome: variant::outcome_of(job, request.clone()).await,
        turns_ns: Vec::new(),
    };
    let (mut a, mut b) = (side(&requests[0]).await, side(&requests[1]).await);
    if [&a, &b].iter().all(|side| side.outcome.status == Status::Ok) {
        match time(job, requests).await {
            // A caller that ends with `exit` has no time.
            Ok(turns) if has_caller && turns.iter().flatten().any(|&ns| ns == 0) => {}
            Ok(turns) => [a.turns_ns, b.turns_ns] = turns,
            Err(stop) if stop.is_the_servers() => return Err(stop),
            // As when a call that took nearly the limit now passes it.
            Err(_) => {}
        }
    }
    Ok(Comparison { a, b })
}

async fn time(job: &Job, [a, b]: [RunRequest; 2]) -> Result<[Vec<u64>; 2], Stop> {
    let started = Instant::now();
    let mut contestants = [Contestant::prepare(job, a).await?, Contestant::prepare(job, b).await?];
    let mut turns = [Vec::new(), Vec::new()];
    for turn in 0..TURNS {
        // Neither always goes first.
        for side in [turn % 2, 1 - turn % 2] {
            turns[side].push(contestants[side].take_turn().await?);
        }
        if started.elapsed() > job.shared.limits.run_time {
            break;
        }
    }
    Ok(turns)
}

impl Contestant {
    async fn prepare(beside: &Job, request: RunRequest) -> Result<Self, Stop> {
        let (mut job, _) = beside.for_request(request.with_options(|options| options.checked = false));
        if job.request.caller.is_some() {
            caller::call_main(&mut job);
        }
        let key = CompileJob::new(&job.request, &job.variant);
        let artifact = code::compile_only(&mut job, key).await?;
        let mut contestant = Self { upload: Upload::prepare(&job, artifact.clone()).await?, job, artifact };
        if contestant.job.request.caller.is_some() {
            return Ok(contestant);
        }
        let asked = std::mem::replace(&mut contestant.job.variant.options.repeat, 1);
        let fitting = TURN_TIME.as_nanos() as u64 / contestant.take_turn().await?.max(1);
        let most = (RESTORED_BYTES_PER_TURN / contestant.upload.image.size().max(1)).min(MAX_REPEAT.into());
        contestant.job.variant.options.repeat = asked.max(fitting.min(most) as u32);
        Ok(contestant)
    }

    async fn take_turn(&mut self) -> Result<u64, Stop> {
        let loaded = code::load_again(&self.job, self.artifact.clone()).await?;
        let finished = call::make(&mut self.job, loaded, &self.upload, None).await?;
        self.job.idle.clear();
        Ok(finished.summary.median_ns)
    }
}
