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
    let sections = runner.inspect(&(&request).into()).await.sections;
    ensure!(!sections.is_empty(), "the source has no sections: no `// -----` line and no `IR Dump` banner");
    let (mut runs, mut out) = (SectionRuns::new(request), anstream::stdout());
    let (mut changed, mut ran) = (None, 0);
    for (number, section) in sections.iter().enumerate() {
        let events: Vec<_> = runner.run(runs.request(number)).collect().await;
        let verdict = runs.judge(Outcome::of(0, &events).context("the run broke off")?);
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
