//! `mlirplay compare`: two versions of a program, side by side.

use std::path::PathBuf;
use std::sync::Weak;

use anyhow::{Result, ensure};
use clap::{Parser, ValueHint};
use futures_util::StreamExt;
use mlirplay_api::comparison::{CompareRequest, Comparison, Side, Spread};
use mlirplay_api::event::{Event, EventBody, Status};
use mlirplay_api::pipeline::pass_name;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::variant::Phase;
use mlirplay_api::view::View;
use mlirplay_values::types::BufferKind;
use mlirplay_values::value::Value;
use similar::TextDiff;

use super::diagnostics::{self, BOLD, DIFF_TIME, GREEN, RED, harmless, indented};
use super::limits::LimitFlags;
use super::loaded::Input;
use super::report::print_section;
use super::request::RequestFlags;
use super::verdict::{Verdict, misuse, print};
use crate::runner::{Runner, RunnerSettings};

const NAMES: [&str; 2] = ["A", "B"];

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    request: RequestFlags,
    /// The other version. The flags are for both [default: the same file]
    #[arg(value_name = "B", value_hint = ValueHint::FilePath)]
    other: Option<PathBuf>,
    /// Flags for B alone, such as -O3 or --pipeline
    #[arg(last = true, value_name = "FLAGS")]
    overrides: Vec<String>,
    /// Show how the two differ in input, llvm_ir, assembly, or after the pass of this name; may be repeated
    #[arg(long = "diff", value_name = "STAGE", value_delimiter = ',')]
    diffs: Vec<String>,
    /// Print the API's answer instead
    #[arg(long, conflicts_with = "diffs")]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Parser)]
#[command(name = "mlirplay compare A [B] --")]
struct Overrides {
    #[command(flatten)]
    request: RequestFlags,
}

pub async fn compare(flags: Flags) -> Result<Verdict> {
    ensure!(
        flags.other.is_some() || !flags.overrides.is_empty(),
        misuse("name a second file, or give flags for B after `--`, as in `mlirplay compare a.mlir -- -O3`")
    );
    // The input is a placeholder, which `for_other` replaces.
    let words = ["", "B"].into_iter().chain(flags.overrides.iter().map(String::as_str));
    let other = flags.request.for_other(flags.other, Overrides::parse_from(words).request);
    ensure!(
        !(flags.request.reads_standard_input() && other.reads_standard_input()),
        misuse("standard input can be read for only one of the two")
    );
    let limits = flags.limits.limits();
    let (a, b) =
        (flags.request.load_for_one_target(&limits).await?, other.load_for_one_target(&limits).await?);
    let runner = Runner::start(RunnerSettings::brief_with_cache(limits)).await?;
    let verdict = run([a, b], &flags.diffs, flags.json, &runner).await;
    runner.shut_down().await;
    verdict
}

async fn run(
    sides: [(Input, RunRequest); 2],
    diffs: &[String],
    json: bool,
    runner: &Runner,
) -> Result<Verdict> {
    let [a, b] = sides.each_ref().map(|(_, request)| request.clone());
    if !diffs.is_empty() {
        let listings = [listings(&a, runner).await, listings(&b, runner).await];
        diffs.iter().try_for_each(|stage| print_diff(stage, &listings))?;
    }
    let compared = runner.compare(Weak::new(), CompareRequest { a, b }).await;
    let comparison = compared.map_err(|stop| anyhow::anyhow!("{stop}"))?;
    let Comparison { a, b } = &comparison;
    let reproduction = visible(a).reproduction(&visible(b));
    let have_run = [a, b].iter().all(|side| side.outcome.status == Status::Ok);
    if json {
        print(serde_json::to_string(&comparison)?)?;
    } else {
        for ((name, side), (input, _)) in NAMES.into_iter().zip([a, b]).zip(&sides) {
            side.outcome.diagnostics.iter().for_each(|it| {
                anstream::eprint!("{}", diagnostics::render(it, input, &format!(" in {name}")))
            });
            anstream::println!("{BOLD}{name}{BOLD:#}  {}: {}", harmless(&input.name), describe(side));
        }
        comparison.speed(NAMES).into_iter().for_each(|speed| anstream::println!("{speed}."));
        match (&reproduction.differences[..], &reproduction.partial[..]) {
            _ if !have_run => {}
            ([], []) => anstream::println!("The results are {GREEN}the same{GREEN:#}."),
            ([], partial) => {
                anstream::println!("The results agree, but only {} were compared.", partial.join(", "))
            }
            (differences, _) => {
                anstream::println!("The results {RED}differ{RED:#}:");
                differences.iter().for_each(|it| {
                    anstream::print!("{}", indented(&harmless(&it.between(["A has", "B has"]))))
                });
            }
        }
    }
    Ok(Verdict::of(have_run && reproduction.differences.is_empty()))
}

/// Only a memref argument is an outcome. What bufferization leaves in a tensor is not the program's to see.
fn visible(side: &Side) -> Outcome {
    let mut outcome = side.outcome.clone();
    for argument in outcome.arguments.iter_mut().filter(|it| it.ty.buffer != Some(BufferKind::Memref)) {
        *argument = Value::new("none", vec![0], Default::default());
    }
    outcome
}

fn describe(side: &Side) -> String {
    let (outcome, turns) = (&side.outcome, side.turns_ns.len());
    let verified = outcome.verification.summary().map(|words| format!(", {words}")).unwrap_or_default();
    let time = side.spread().map(|Spread { median, low, high }| {
        let emulated = if outcome.target.qemu().is_some() { ", emulated" } else { "" };
        format!(
            " · {median:.1?}, with the middle half of {turns} turns from {low:.1?} to {high:.1?}{emulated}"
        )
    });
    format!("{} on {}{verified}{}", outcome.status.name(), outcome.target, time.unwrap_or_default())
}

/// Each text that `--diff` can name, in the order of the lowering.
async fn listings(request: &RunRequest, runner: &Runner) -> Vec<(String, String)> {
    let request = RunRequest { views: vec![View::Stages, View::LlvmIr, View::Assembly], ..request.clone() };
    let named = |event: Event| match event.body {
        EventBody::Pipeline(pipeline) => Some(("input".to_owned(), pipeline.input.text)),
        EventBody::Stage(stage) if !stage.failed => Some((pass_name(&stage.pass), stage.ir)),
        EventBody::LlvmIr(ir) => Some((View::LlvmIr.name().to_owned(), ir.optimized.text)),
        EventBody::Assembly(listing) => Some((View::Assembly.name().to_owned(), listing.text)),
        _ => None,
    };
    let events: Vec<_> = runner.start_jobs(Weak::new(), request, Phase::Compile, Vec::new()).collect().await;
    events.into_iter().filter_map(named).collect()
}

/// A pass that runs several times stands for its last run.
fn print_diff(stage: &str, listings: &[Vec<(String, String)>; 2]) -> Result<()> {
    let text = |side: usize| {
        let found =
            listings[side].iter().rfind(|(name, _)| name.eq_ignore_ascii_case(stage.trim_start_matches('-')));
        found.map(|(_, text)| text).ok_or_else(|| {
            let mut names: Vec<&str> = listings[side].iter().map(|(name, _)| &**name).collect();
            names.dedup();
            misuse(format!(
                "{} has no stage `{stage}`; it has {}",
                NAMES[side],
                if names.is_empty() { "none".to_owned() } else { names.join(", ") }
            ))
        })
    };
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(text(0)?, text(1)?);
    let lines = diff.unified_diff().header(NAMES[0], NAMES[1]).to_string();
    Ok(print_section("diff", stage, if lines.is_empty() { "(the same)" } else { &lines })?)
}
