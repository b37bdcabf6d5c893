//! `mlirplay run`: one request, on workers of its own.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::ValueHint;
use futures_util::StreamExt;
use mlirplay_api::event::{Event, EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_values::limits::Limits;

use super::files::Reader;
use super::limits::LimitFlags;
use super::references::{self, ReferenceFlags, References};
use super::report::Report;
use super::request::RequestFlags;
use super::verdict::Verdict;
use super::{caller, sections, weights};
use crate::runner::{Runner, RunnerSettings};

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    request: RequestFlags,
    /// Print the API's events, one a line, instead of tables
    #[arg(long)]
    json: bool,
    /// Show every element of large values
    #[arg(long)]
    full: bool,
    /// Take each argument that this .npz or safetensors file has an array for from it; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    weights: Vec<String>,
    /// Run every section of a dump, and name the first whose result changes
    #[arg(long, conflicts_with_all = ["json", "section", "save", "expected"])]
    every_section: bool,
    #[command(flatten)]
    references: ReferenceFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub async fn run(flags: Flags) -> Result<Verdict> {
    let mut limits = flags.limits.limits();
    if flags.references.need_whole_values() && limits.elements == Limits::default().elements {
        limits.elements = limits.argument_bytes;
    }
    let (input, mut request) = flags.request.load(&limits, true).await?;
    if request.caller.is_some() {
        let has_references = flags.references.need_whole_values();
        caller::refuse(&[("--weights", !flags.weights.is_empty()), ("--save or --expect", has_references)])?;
    }
    let references = flags.references.load(&limits)?;
    let runner = Runner::start(RunnerSettings::brief(limits)).await?;
    let verdict = async {
        if !flags.weights.is_empty() {
            weights::assign(&mut request, &flags.weights, Reader { folder: None, limits: &limits }, &runner)
                .await?;
        }
        if flags.every_section {
            sections::run_all(request, &runner).await
        } else {
            run_once(Report::new(&input, &request, flags.full), flags.json, &request, &references, &runner)
                .await
        }
    };
    let verdict = verdict.await;
    runner.shut_down().await;
    verdict
}

async fn run_once(
    mut report: Report<'_>,
    json: bool,
    request: &RunRequest,
    references: &References,
    runner: &Runner,
) -> Result<Verdict> {
    let (mut succeeded, mut values) = (0, Vec::new());
    let mut events = runner.run(request.clone());
    while let Some(event) = events.next().await {
        match &event.body {
            EventBody::Result { results, arguments } => {
                values.push((event.target, references::named(results, arguments)))
            }
            EventBody::Done { status: Status::Ok, .. } => succeeded += 1,
            // A miscompiled run has values too, and they must not pass for results.
            EventBody::Done { .. } => values.retain(|(target, _)| *target != event.target),
            _ => {}
        }
        if json {
            print_json(&event)?;
        } else {
            report.add(event)?;
        }
    }
    report.finish()?;
    let mut verdict = Verdict::of(succeeded == request.targets.len());
    for (target, values) in &values {
        references.save(values, (request.targets.len() > 1).then_some(*target))?;
        verdict = verdict.max(references.compare(values, *target));
    }
    Ok(verdict)
}

/// Writes as it formats, since the text of a large result is many times its bytes.
fn print_json(event: &Event) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, event)?;
    writeln!(out)?;
    out.flush()
}
