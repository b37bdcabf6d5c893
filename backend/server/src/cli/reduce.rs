//! `mlirplay reduce`: shrinks a miscompiled program, and prints a report of it.

use std::path::PathBuf;
use std::sync::Weak;

use anyhow::{Context, Result};
use clap::ValueHint;
use mlirplay_api::snippet::Snippet;

use super::caller;
use super::diagnostics::harmless;
use super::limits::LimitFlags;
use super::request::RequestFlags;
use super::verdict::{Verdict, misuse, print};
use crate::runner::{Runner, RunnerSettings};

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    request: RequestFlags,
    /// Also write the reduced case to this snippet file
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Print the API's answer instead of the report
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

pub async fn reduce(flags: Flags) -> Result<Verdict> {
    let limits = flags.limits.limits();
    let (_, request) = flags.request.load_for_one_target(&limits).await?;
    caller::refuse(&[("reduce", request.caller.is_some())])?;
    if flags.output.as_ref().is_some_and(|path| path.exists()) {
        return Err(misuse("the file that --output names exists, and would be lost"));
    }
    let runner = Runner::start(RunnerSettings::brief_with_cache(limits)).await?;
    let reduced = runner.reduce(Weak::new(), request).await;
    runner.shut_down().await;
    let reduction = reduced?;
    anstream::eprintln!("{}", reduction.summary());
    print(if flags.json {
        serde_json::to_string(&reduction)?
    } else {
        harmless(reduction.report.trim_end()).into_owned()
    })?;
    if let Some(path) = flags.output {
        std::fs::write(&path, Snippet::new(reduction.request).to_string())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Verdict::Success)
}
