//! `mlirplay run --every-section`: finds the first stage of a compiler's log whose result changes.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use futures_util::StreamExt;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Outcome, SectionRuns, SectionVerdict};

use super::diagnostics::{DIM, GREEN, RED, harmless, indented};
use super::verdict::Verdict;
use crate::runner::Runner;

pub async fn run_all(request: RunRequest, runner: &Runner) -> Result<Verdict> {
    let inspection = runner.inspect(&(&request).into()).await;
    let sections = &inspection.sections;
    ensure!(!sections.is_empty(), "the source has no sections: no `// -----` line and no `IR Dump` banner");
    let function = inspection.function(request.entry.as_deref()).with_context(|| {
        let cause = inspection.diagnostics.first().map_or("name one with --entry", |it| &it.message);
        format!("there is no function to compare: {cause}")
    })?;
    let (mut runs, mut out) = (SectionRuns::new(request, function), anstream::stdout());
    writeln!(out, "{DIM}calling @{} in each section{DIM:#}", harmless(&function.name))?;
    let (mut changed, mut ran) = (None, 0);
    for (number, section) in sections.iter().enumerate() {
        let verdict = match runs.request(number, &runner.inspect(&runs.inspection(number)).await) {
            Ok(request) => {
                let events: Vec<_> = runner.run(request).collect().await;
                runs.judge(Outcome::of(0, &events).context("the run broke off")?)
            }
            Err(verdict) => verdict,
        };
        let name = format!("section {number}, on line {}: {}", section.line, harmless(&section.title));
        let (style, word, detail) = match &verdict {
            SectionVerdict::First => (GREEN, "runs", ""),
            SectionVerdict::Same => (GREEN, "same", ""),
            SectionVerdict::Changed(difference) => (RED, "CHANGED", &**difference),
            SectionVerdict::NotRun(cause) => (DIM, "not run", &**cause),
        };
        write!(out, "{style}{word:7}{style:#} {name}\n{}", indented(&harmless(detail)))?;
        ran += usize::from(!matches!(verdict, SectionVerdict::NotRun(_)));
        if matches!(verdict, SectionVerdict::Changed(_)) {
            changed.get_or_insert(name);
        }
    }
    ensure!(ran > 1, "{ran} of the {} sections ran, so there is nothing to compare", sections.len());
    match &changed {
        Some(name) => writeln!(out, "The result first changes in {name}")?,
        None => writeln!(out, "All {ran} sections that ran give the same result.")?,
    }
    Ok(Verdict::of(changed.is_none()))
}
