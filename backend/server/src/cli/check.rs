//! `mlirplay check`: holds snippet files to their expectations, or writes them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::{StreamExt, stream};
use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Blessing, Difference, Outcome, Reproduction, Snippet};
use mlirplay_values::limits::Limits;
use tokio::signal::unix::{SignalKind, signal};
use walkdir::WalkDir;

use super::diagnostics::{self, DIM, GREEN, RED, harmless, indented};
use super::files::Reader;
use super::junit::{Case, Ending, Report};
use super::limits::LimitFlags;
use super::loaded::Input;
use super::rewrite::write_expectations;
use super::verdict::{Verdict, cores, misuse};
use crate::runner::{Runner, RunnerSettings};

#[derive(clap::Args)]
pub struct Flags {
    /// Snippet files, folders of them, or shared links
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Write what comes out into the header of each file that fails or expects nothing
    #[arg(long)]
    bless: bool,
    /// Bless even if the file then checks less, or expects a new failure or what came with a warning
    #[arg(long, requires = "bless")]
    force: bool,
    /// Do without one of the compiler's workarounds, to see whether the files still need it
    #[arg(long, value_name = "WORKAROUND", conflicts_with = "bless")]
    without: Option<String>,
    /// Also write the findings to this file as JUnit XML, a test for each snippet
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
}

enum Finding {
    Passed(String),
    Blessed(String),
    Failed(String),
    /// The file could not be read, or mlirplay itself failed.
    Unchecked(String),
}

pub async fn check(flags: Flags) -> Result<Verdict> {
    let mut cases = Vec::new();
    let Some(report) = flags.junit.as_deref().map(Report::create).transpose()? else {
        return check_all(&flags, &mut cases).await;
    };
    // A job that is cancelled or times out still gets what has been found.
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let stopped = || Err(anyhow!("stopped by a signal before every file was checked"));
    let verdict = tokio::select! {
        verdict = check_all(&flags, &mut cases) => verdict,
        _ = terminate.recv() => stopped(),
        _ = interrupt.recv() => stopped(),
    };
    cases.extend(verdict.as_ref().err().map(|error| Case::for_command(diagnostics::causes(error))));
    report.write(&cases)?;
    verdict
}

/// Prints each finding as it comes, and adds it to `cases`.
async fn check_all(flags: &Flags, cases: &mut Vec<Case>) -> Result<Verdict> {
    let files = files_in(&flags.paths)?;
    let limits = flags.limits.limits();
    let settings = RunnerSettings {
        long_lived: files.len() > 1,
        disabled_workaround: flags.without.clone(),
        ..RunnerSettings::brief(limits)
    };
    let runner = Runner::start(settings).await?;
    let known = &runner.greeting().workarounds;
    if let Some(unknown) = flags.without.as_ref().filter(|name| !known.contains(name)) {
        runner.shut_down().await;
        return Err(misuse(format!(
            "there is no workaround `{unknown}`; the workarounds are {}",
            known.join(", ")
        )));
    }
    let checks = files.iter().map(async |file| {
        let started = Instant::now();
        (file, check_file(file, &runner, &limits, flags).await, started.elapsed())
    });
    let mut findings = stream::iter(checks).buffered(cores());

    let mut out = anstream::stdout();
    let (mut verdict, mut blessed, mut failed) = (Verdict::Success, 0, 0);
    while let Some((file, finding, time)) = findings.next().await {
        let finding = finding.unwrap_or_else(|error| {
            verdict = verdict.max(Verdict::of_error(&error));
            Finding::Unchecked(diagnostics::causes(&error))
        });
        let name = harmless(&file.to_string_lossy()).into_owned();
        match &finding {
            Finding::Passed(note) => writeln!(out, "{GREEN}ok{GREEN:#}      {name}  {DIM}{note}{DIM:#}")?,
            Finding::Blessed(changes) => {
                blessed += 1;
                write!(out, "{GREEN}blessed{GREEN:#} {name}\n{}", indented(changes))?;
            }
            Finding::Failed(why) | Finding::Unchecked(why) => {
                failed += 1;
                write!(out, "{RED}FAILED{RED:#}  {name}\n{}", indented(why))?;
            }
        }
        let (ending, details) = match finding {
            Finding::Passed(details) | Finding::Blessed(details) => (Ending::Passed, details),
            Finding::Failed(details) => (Ending::Failure, details),
            Finding::Unchecked(details) => (Ending::Error, details),
        };
        cases.push(Case { name, time, ending, details });
    }
    let written = if flags.bless { format!(", {blessed} blessed") } else { String::new() };
    writeln!(out, "{} passed{written}, {failed} failed", files.len() - blessed - failed)?;
    runner.shut_down().await;
    Ok(verdict.max(Verdict::of(failed == 0)))
}

fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let file = entry.map_err(misuse)?.into_path();
            // A link that leads nowhere must fail the check, unless it is one of Emacs's lock files.
            let is_broken = !file.exists()
                && !file.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b".#"));
            if (file.is_file() || is_broken)
                && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("mlir"))
            {
                files.push(file);
            }
        }
        if files.len() == before {
            return Err(misuse(format!("{} holds no .mlir file", path.display())));
        }
    }
    Ok(files)
}

async fn check_file(path: &Path, runner: &Runner, limits: &Limits, flags: &Flags) -> Result<Finding> {
    let mut input = Input::load(path, limits).await?;
    let snippet = input.snippet.clone();
    if let Some(folder) = &input.folder {
        input.snippet = Reader { folder: Some(folder), limits }.complete(&snippet)?;
    }
    input.snippet.request.caller = input.caller_from_header(limits, true)?;
    if let Some(error) = input.unread_expectation() {
        return Ok(Finding::Failed(diagnostics::render(&error, &input, "")));
    }
    let events: Vec<_> = runner.run(input.snippet.request.clone()).collect().await;
    let outcomes = Outcome::collect(&events);
    ensure!(outcomes.len() == snippet.request.targets.len(), "the run broke off");

    let findings: Vec<_> = outcomes.iter().map(|outcome| (outcome, differences(&input, outcome))).collect();
    let failures: Vec<_> = findings.iter().filter(|(_, differences)| !differences.is_empty()).collect();
    if flags.bless && (snippet.expected.is_empty() || !failures.is_empty()) {
        let told = described(&input, &findings);
        if failures.iter().any(|(outcome, _)| outcome.status == Status::Timeout) {
            let why = "a timeout is never blessed; write `expect status: timeout` if it is meant";
            return Ok(Finding::Failed(told + why));
        }
        if outcomes.iter().any(|outcome| outcome.status == Status::InternalError) {
            return Ok(Finding::Unchecked(told + "a failure of mlirplay itself is never blessed"));
        }
        // The expectations keep the files that they name, but a line of the caller is looked up in its text.
        let snippet = Snippet { request: input.snippet.request.clone(), ..snippet };
        bless(path, snippet.blessed(&outcomes), flags.force, told)
    } else if failures.is_empty() {
        let targets: Vec<_> = outcomes.iter().map(|outcome| outcome.target.name()).collect();
        Ok(Finding::Passed(targets.join(" ") + &caveat(&input, &outcomes)))
    } else if only_rounds_otherwise(&input, failures.iter().map(|&&(outcome, _)| outcome).collect(), runner)
        .await
    {
        Ok(Finding::Passed(
            "only rounding differs: plain loops give what it expects, and the schedule nearly that"
                .to_owned(),
        ))
    } else if failures.iter().all(|(outcome, _)| outcome.status == Status::InternalError) {
        Ok(Finding::Unchecked(described(&input, failures)))
    } else {
        Ok(Finding::Failed(described(&input, failures)))
    }
}

/// What a file expects may come from plain loops, which the automatic schedule is held against in turn.
async fn only_rounds_otherwise(input: &Input, failed: Vec<&Outcome>, runner: &Runner) -> bool {
    if !failed.iter().all(|outcome| outcome.is_scheduled()) {
        return false;
    }
    let targets = failed.iter().map(|outcome| outcome.target).collect();
    let request = RunRequest { targets, ..input.snippet.request.clone() }.with_options(|it| it.opt_level = 1);
    let plain = Outcome::collect(&runner.run(request).collect::<Vec<_>>().await);
    let explains = |scheduled: &&Outcome| {
        let plain =
            plain.iter().find(|it| it.target == scheduled.target && differences(input, it).is_empty());
        plain.is_some_and(|plain| plain.reproduction(scheduled).rounding.is_some())
    };
    failed.iter().all(explains)
}

/// A link's expectations leave out what its recording holds only in part, so that part is compared directly.
fn against_cut_recording(input: &Input, outcome: &Outcome) -> Reproduction {
    let recorded = input.recorded.as_ref().and_then(|recording| recording.on(outcome.target));
    recorded.filter(|recorded| recorded.is_cut()).map(|cut| cut.reproduction(outcome)).unwrap_or_default()
}

fn differences(input: &Input, outcome: &Outcome) -> Vec<Difference> {
    let differences = input.snippet.check(outcome);
    if differences.is_empty() { against_cut_recording(input, outcome).differences } else { differences }
}

/// What a check that passed did not cover.
fn caveat(input: &Input, outcomes: &[Outcome]) -> String {
    let mut partial = outcomes.iter().map(|outcome| against_cut_recording(input, outcome).partial);
    match partial.find(|parts| !parts.is_empty()) {
        Some(parts) => format!("; only {} were compared", parts.join(", ")),
        None if input.snippet.expected.is_empty() => "; it expects only that it runs".to_owned(),
        None => String::new(),
    }
}

/// The differences and the diagnostics of each target.
fn described<'a>(
    input: &Input,
    findings: impl IntoIterator<Item = &'a (&'a Outcome, Vec<Difference>)>,
) -> String {
    diagnostics::by_target(findings.into_iter().map(|(outcome, differences)| {
        let differences = differences.iter().map(|it| harmless(&format!("{it}\n")).into_owned());
        let said = outcome.diagnostics.iter().map(|diagnostic| diagnostics::render(diagnostic, input, ""));
        (outcome.target, differences.chain(said).collect())
    }))
}

/// `told` is what the run came to, which is shown either way.
fn bless(path: &Path, blessing: Blessing, force: bool, told: String) -> Result<Finding> {
    let Blessing { snippet, objections } = blessing;
    let reasons: String = objections.iter().map(|objection| format!("{objection}\n")).collect();
    if !objections.is_empty() && !force {
        let reasons = indented(&reasons);
        return Ok(Finding::Failed(format!("{told}not blessed, unless you add --force:\n{reasons}")));
    }
    write_expectations(path, &snippet).context("cannot bless it")?;
    Ok(Finding::Blessed(told))
}
