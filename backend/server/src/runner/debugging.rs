//! The views that the interpreter makes: the values of the source, and the result of each stage.

use mlirplay_api::debugging::StageResults;
use mlirplay_api::view::View;
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::interpret::{InterpretJob, Interpretation, Purpose, TraceOrder};
use mlirplay_values::signature::Signature;
use mlirplay_values::trace::ValueTrace;

use super::job::Job;
use super::stop::Stop;
use super::{code, interpreter};

const NO_CALLER: &str = "The interpreter does not run a caller. Remove it, and give the function arguments.";

pub async fn values(job: &Job, order: TraceOrder) -> Result<ValueTrace, Stop> {
    if job.request.caller.is_some() {
        return Ok(ValueTrace { remark: Some(NO_CALLER.to_owned()), ..ValueTrace::default() });
    }
    // The values are those of the source, which no pipeline of the user's changes.
    let mut key = key(job);
    (key.options.pipeline, key.options.finish, key.options.bare_pointers) = (None, false, false);
    Ok(match ask(job, key, Purpose::Trace(order), drop).await? {
        Interpretation::Traced(trace) => *trace,
        other => ValueTrace { remark: Some(remark(&other)), ..ValueTrace::default() },
    })
}

pub async fn stage_results(job: &Job) -> Result<StageResults, Stop> {
    if job.request.caller.is_some() {
        return Ok(StageResults { remark: Some(NO_CALLER.to_owned()), ..StageResults::default() });
    }
    let mut results = StageResults::default();
    let keep = |note| match note {
        CompileNote::StageResult(result) => results.stages.push(*result),
        CompileNote::Replay(replay) => results.culprit = replay.culprit.map(|it| it.stage),
        _ => {}
    };
    // The steps must be those that the view `stages` numbers.
    let interpretation =
        ask(job, CompileJob { views: vec![View::Stages], ..key(job) }, Purpose::Replay, keep).await?;
    if let Interpretation::Ran(call) = &interpretation
        && results.stages.iter().any(|stage| stage.got.is_some())
    {
        results.reference = call.ending.as_ref().ok().map(Into::into);
    }
    results.remark = results.stages.is_empty().then(|| remark(&interpretation));
    Ok(results)
}

fn key(job: &Job) -> CompileJob {
    CompileJob { views: Vec::new(), ..CompileJob::new(&job.request, &job.variant) }
}

/// The program is compiled first only if the interpreter has to be told how it is called.
async fn ask(
    job: &Job,
    key: CompileJob,
    purpose: Purpose,
    mut on_note: impl FnMut(CompileNote),
) -> Result<Interpretation, Stop> {
    let mut silent = job.silent_helper();
    let order = |compiled: Option<&Signature>| InterpretJob {
        compile: key.clone(),
        ..interpreter::order(job, &key, compiled, purpose.clone())
    };
    let compiled = if job.variant.options.own_pipeline().is_some() { signature(job).await } else { None };
    let interpretation = interpreter::ask(&mut silent, order(compiled.as_ref()), &mut on_note).await?;
    if interpretation == Interpretation::NeedsSignature
        && compiled.is_none()
        && let Some(compiled) = signature(job).await
    {
        return interpreter::ask(&mut silent, order(Some(&compiled)), on_note).await;
    }
    Ok(interpretation)
}

async fn signature(job: &Job) -> Option<Signature> {
    Some(code::compile_only(&mut job.silent_helper(), key(job)).await.ok()?.entry.signature.clone())
}

fn remark(interpretation: &Interpretation) -> String {
    match interpretation {
        Interpretation::GaveUp { reason, .. } => format!("The interpreter {reason}."),
        Interpretation::Ran(call) if call.ending.is_err() => {
            "The source itself faults, so no pass is to blame.".to_owned()
        }
        Interpretation::Ran(_) => "The interpreter can run none of the stages.".to_owned(),
        _ => "The source has an error, or the arguments do not fit its function.".to_owned(),
    }
}
