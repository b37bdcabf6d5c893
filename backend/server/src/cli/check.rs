//! `mlirplay check`: holds snippet files to their expectations, or writes them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use mlirplay_model::event::Status;
use mlirplay_model::limits::Limits;
use mlirplay_model::snippet::{Claim, Outcome, Snippet};
use walkdir::WalkDir;

use super::diagnostics::{self, DIM, GREEN, RED, harmless, indented};
use super::input::Input;
use super::limits::LimitFlags;
use super::{Verdict, cores, misuse};
use crate::runner::{Options, Runner};

#[derive(clap::Args)]
pub struct Flags {
    /// Snippet files, folders of them, or shared links
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Write what comes out into the header of each file that fails or expects nothing
    #[arg(long)]
    bless: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

enum Finding {
    Passed(String),
    Blessed,
    Failed(String),
}

pub async fn check(flags: Flags) -> Result<Verdict> {
    let files = files_in(&flags.paths)?;
    let limits = flags.limits.limits();
    let runner = Runner::start(Options { limits, spares: 0, ..Options::default() }).await?;
    let checks = files.iter().map(async |file| (file, check_file(file, &runner, &limits, flags.bless).await));
    let mut findings = stream::iter(checks).buffered(cores());

    let mut out = anstream::stdout();
    let (mut verdict, mut blessed, mut failed) = (Verdict::Success, 0, 0);
    while let Some((file, finding)) = findings.next().await {
        let finding = finding.unwrap_or_else(|error| {
            verdict = verdict.max(Verdict::of_error(&error));
            Finding::Failed(diagnostics::causes(&error))
        });
        let name = file.to_string_lossy();
        let name = harmless(&name);
        match finding {
            Finding::Passed(note) => writeln!(out, "{GREEN}ok{GREEN:#}      {name}  {DIM}{note}{DIM:#}")?,
            Finding::Blessed => {
                blessed += 1;
                writeln!(out, "{GREEN}blessed{GREEN:#} {name}")?;
            }
            Finding::Failed(why) => {
                failed += 1;
                write!(out, "{RED}FAILED{RED:#}  {name}\n{}", indented(&why))?;
            }
        }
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
            if file.is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("mlir")) {
                files.push(file);
            }
        }
        if files.len() == before {
            return Err(misuse(format!("{} holds no .mlir file", path.display())));
        }
    }
    Ok(files)
}

async fn check_file(path: &Path, runner: &Runner, limits: &Limits, bless: bool) -> Result<Finding> {
    let input = Input::load(path, limits).await?;
    let snippet = &input.snippet;
    let events: Vec<_> = runner.run(snippet.request.clone()).collect().await;
    let outcome =
        |&target| Outcome::of(target, &events).with_context(|| format!("the run on {target} broke off"));
    let outcomes = snippet.request.targets.iter().map(outcome).collect::<Result<Vec<_>>>()?;

    let faults = faults(&input, &outcomes);
    let timed_out = outcomes.iter().any(|it| it.status == Status::Timeout && !snippet.check(it).is_empty());
    if bless && timed_out {
        Ok(Finding::Failed(
            faults + "a timeout is never blessed; write `expect status: timeout` if it is meant",
        ))
    } else if bless && (snippet.expected.is_empty() || !faults.is_empty()) {
        write_expectations(path, &blessed(snippet, &outcomes)).context("cannot bless it")?;
        Ok(Finding::Blessed)
    } else if faults.is_empty() {
        let targets: Vec<_> = outcomes.iter().map(|outcome| outcome.target.name()).collect();
        let caveat = if snippet.expected.is_empty() { "; it expects only that it runs" } else { "" };
        Ok(Finding::Passed(targets.join(" ") + caveat))
    } else {
        Ok(Finding::Failed(faults))
    }
}

/// Whole lines. Targets that fail alike are told once.
fn faults(input: &Input, outcomes: &[Outcome]) -> String {
    let mut groups: Vec<(Vec<&str>, String)> = Vec::new();
    for outcome in outcomes {
        let differences = input.snippet.check(outcome);
        if differences.is_empty() {
            continue;
        }
        let differences =
            differences.iter().map(|difference| harmless(&format!("{difference}\n")).into_owned());
        let said = outcome.diagnostics.iter().map(|diagnostic| diagnostics::render(diagnostic, input, ""));
        let text = differences.chain(said).collect();
        match groups.iter_mut().find(|(_, theirs)| *theirs == text) {
            Some((targets, _)) => targets.push(outcome.target.name()),
            None => groups.push((vec![outcome.target.name()], text)),
        }
    }
    groups.iter().map(|(targets, text)| format!("on {}:\n{}", targets.join(", "), indented(text))).collect()
}

/// Keeps the expectations that only a person can write, where they still hold.
fn blessed(snippet: &Snippet, outcomes: &[Outcome]) -> Snippet {
    let mut blessed = snippet.clone();
    blessed.expect(outcomes);
    for expectation in &snippet.expected {
        if matches!(expectation.claim, Claim::Prints(_) | Claim::Mentions(_) | Claim::NoDiagnostics) {
            blessed.expected.push(expectation.clone());
            if outcomes.iter().any(|outcome| !blessed.check(outcome).is_empty()) {
                blessed.expected.pop();
            }
        }
    }
    blessed
}

/// Replaces the file in one step, so that a full disk cannot cost its source.
fn write_expectations(path: &Path, snippet: &Snippet) -> Result<()> {
    ensure!(path.is_file(), "it is not a file");
    let path = path.canonicalize()?;
    let text = snippet.write_expectations_into(&fs::read_to_string(&path)?)?;
    let mut replacement = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    replacement.write_all(text.as_bytes())?;
    replacement.as_file().set_permissions(path.metadata()?.permissions())?;
    replacement.persist(path)?;
    Ok(())
}
