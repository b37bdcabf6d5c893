//! Writes the report of a reduced case. It gives a command only after a run has shown that stock passes alone go wrong.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::options::Options;
use mlirplay_api::pipeline::{self, spell};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_targets::Target;

use super::driver::{self, Driver};
use crate::runner::job::Job;
use crate::runner::stop::Stop;
use crate::runner::upload::Upload;
use crate::runner::{code, command, variant};

/// A run of a driver by stock passes.
struct Demonstration {
    command: String,
    expected: String,
    got: String,
}

/// Returns the report, and the command in it.
pub async fn write(
    job: &Job,
    request: &RunRequest,
    outcome: &Outcome,
) -> Result<(String, Option<String>), Stop> {
    let message = outcome.error().map_or("", |error| &error.message);
    let own = request
        .options
        .own_pipeline()
        .and_then(|text| pipeline::parse(text).ok())
        .filter(|it| !it.is_empty());
    let arguments =
        request.args.iter().flatten().enumerate().map(|(at, text)| format!("argument {at}: {text}\n"));
    let call = format!(
        "entry: @{}\n{}passes: {}\ntarget: {}, at level {}",
        request.entry.as_deref().unwrap_or_default(),
        arguments.collect::<String>(),
        own.map_or("none of note".to_owned(), spell),
        job.variant.target,
        request.options.opt_level
    );
    let mut report = format!(
        "## Miscompilation\n\n{}\nVersion: {}\n\n### The program\n\nIt does nothing undefined, by a run of each op's documented \
         meaning.\n\n{}\n{}\n### With stock tools\n\n",
        fenced("text", message),
        job.shared.pool.parent().greeting().toolchain,
        fenced("mlir", &request.source),
        fenced("text", &call),
    );
    let shown = match write_driver(job, request, outcome).await? {
        Some(driver) => demonstrate(job, request, &driver).await.zip(Some(driver)),
        None => None,
    };
    let Some((Demonstration { command, expected, got }, driver)) = shown else {
        report += &format!(
            "No command for `mlir-runner` on {} was found that shows it. The fault may need this target, these types of \
             arguments, or a step that stock tools lack.\n",
            Target::HOST.label
        );
        return Ok((report, None));
    };
    let shown = driver.shown.map_or(String::new(), |place| format!(" It prints {place}."));
    report += &format!(
        "This is the program, with a function that makes the call.{shown}\n\n{}\nExpected:\n\n{}\nGot:\n\n{}",
        fenced("sh", &command),
        fenced("text", &expected),
        fenced("text", &got)
    );
    Ok((report, Some(command)))
}

async fn write_driver(job: &Job, request: &RunRequest, outcome: &Outcome) -> Result<Option<Driver>, Stop> {
    let (mut job, _) = job.for_request(request.clone());
    let key = CompileJob::new(request, &job.variant);
    let artifact = code::compile_only(&mut job, key).await?;
    let (image, source, outcome) =
        (Upload::prepare(&job, artifact.clone()).await?.image, request.source.clone(), outcome.clone());
    let elements = job.shared.limits.elements;
    job.compute(move |_| {
        let arguments: Vec<_> = image.arguments().iter().map(|argument| argument.value(elements)).collect();
        Ok(driver::write(&source, &artifact.entry.signature.function, &arguments, &outcome))
    })
    .await
}

/// Runs the driver twice: checked, to learn the right output and a pipeline, and then by that pipeline's stock passes.
async fn demonstrate(job: &Job, case: &RunRequest, driver: &Driver) -> Option<Demonstration> {
    let request = RunRequest {
        source: driver.source.clone(),
        entry: Some(driver.name.to_owned()),
        args: Some(Vec::new()),
        targets: vec![Target::HOST],
        views: vec![View::Stages],
        ..case.clone()
    };
    let events = variant::events_of(job, request.clone()).await;
    let expected = Outcome::of(0, &events).filter(|it| it.status == Status::Miscompiled)?.reference?.stdout;
    let pipeline = events.into_iter().find_map(|event| match event.body {
        EventBody::Pipeline(pipeline) => Some(pipeline.text),
        _ => None,
    })?;
    let options = Options {
        pipeline: Some(pipeline.clone()),
        finish: false,
        checked: false,
        ..request.options.clone()
    };
    let level = options.opt_level;
    let stock = variant::outcome_of(job, RunRequest { options, views: Vec::new(), ..request }).await;
    let got = match stock.status {
        Status::Ok if stock.stdout != expected => stock.stdout,
        Status::Crashed | Status::Timeout => format!("({})", stock.error()?.message),
        _ => return None,
    };
    let command = command::mlir_runner(&pipeline, &driver.source, driver.name, level);
    Some(Demonstration {
        command,
        expected: if expected.is_empty() { "(no output)".to_owned() } else { expected },
        got,
    })
}

/// No text can close a fence that is longer than any run of its backticks.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
