//! `mlirplay run`: one request, on workers of its own.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use futures_util::StreamExt;
use mlirplay_api::event::{Event, EventBody, Status};

use super::limits::LimitFlags;
use super::report::Report;
use super::request::RequestFlags;
use super::verdict::Verdict;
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
    #[command(flatten)]
    limits: LimitFlags,
}

pub async fn run(flags: Flags) -> Result<Verdict> {
    let limits = flags.limits.limits();
    let (input, request) = flags.request.load(&limits).await?;
    let runner = Runner::start(RunnerSettings::brief(limits)).await?;
    let mut report = Report::new(&input, &request, flags.full);
    let mut succeeded = 0;
    let mut events = runner.run(request.clone());
    while let Some(event) = events.next().await {
        succeeded += usize::from(matches!(event.body, EventBody::Done { status: Status::Ok, .. }));
        if flags.json {
            print_json(&event)?;
        } else {
            report.add(event)?;
        }
    }
    report.finish()?;
    runner.shut_down().await;
    Ok(Verdict::of(succeeded == request.targets.len()))
}

/// Writes as it formats, since the text of a large result is many times its bytes.
fn print_json(event: &Event) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, event)?;
    writeln!(out)?;
    out.flush()
}
