//! `mlirplay doctor`: tries each part for real, and says how to cure what fails.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use futures_util::StreamExt;
use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_protocol::convert::IREE_VERSION;
use mlirplay_targets::Target;

use super::diagnostics::{GREEN, RED, causes};
use super::verdict::Verdict;
use crate::http::Page;
use crate::runner::{Runner, RunnerSettings};
use crate::store::{Store, StoreFlags};

const PROGRAM: &str = "func.func @root(%x: f64) -> f64 {
  vector.print %x : f64
  %root = math.cbrt %x : f64
  return %root : f64
}";

const EXPORT: &str = "func.func @negate(%x: tensor<f64>) -> tensor<f64> {
  %negated = stablehlo.negate %x : tensor<f64>
  return %negated : tensor<f64>
}";

const C_CALLER: &str = r#"#include <stdio.h>
double root(double);
int main(void) { printf("%g\n", root(8)); }"#;

const CPP_CALLER: &str = r#"#include <iostream>
#include "mlir/ExecutionEngine/CRunnerUtils.h"
extern "C" double root(double);
int main() { double result = root(8); std::cout << result << std::endl; }"#;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    store: StoreFlags,
}

pub async fn doctor(flags: Flags) -> Result<Verdict> {
    let mut findings = vec![("mlirplay", Ok(env!("CARGO_PKG_VERSION").to_owned()))];
    let mut absent = None;
    match Runner::start(RunnerSettings::brief(Default::default())).await {
        Ok(runner) => {
            findings.push(("toolchain", Ok(runner.greeting().toolchain.clone())));
            // The runner would not have started if its workers could not confine themselves.
            findings.push(("sandbox", Ok("workers are confined by Landlock, seccomp and limits".to_owned())));
            for target in Target::ALL {
                findings.push((target.name(), try_target(&runner, target).await));
            }
            findings.push(("C", try_caller(&runner, CallerLanguage::C, C_CALLER, &Target::ALL).await));
            findings
                .push(("C++", try_caller(&runner, CallerLanguage::Cpp, CPP_CALLER, &[Target::HOST]).await));
            match runner.converter_advice() {
                Some(advice) => absent = Some(advice.to_owned()),
                None => findings.push(("converter", try_converter(&runner).await)),
            }
            runner.shut_down().await;
        }
        Err(error) => findings.push(("workers", Err(error))),
    }
    let page = Page::is_embedded().then(|| "embedded".to_owned());
    findings.push(("page", page.context("this build has none; ./dev build makes one that does")));
    findings.push(("store", try_store(&flags.store).await));

    for (part, finding) in &findings {
        match finding {
            Ok(words) => writeln!(anstream::stdout(), "{GREEN}ok{GREEN:#}      {part:10} {words}")?,
            Err(error) => writeln!(anstream::stdout(), "{RED}FAILED{RED:#}  {part:10} {}", causes(error))?,
        }
    }
    // A server is of use without it, so this is no failure.
    if let Some(advice) = absent {
        writeln!(
            anstream::stdout(),
            "absent  converter  Exports from JAX, PyTorch and ONNX do not run. {advice}"
        )?;
    }
    Ok(Verdict::of(findings.iter().all(|(_, finding)| finding.is_ok())))
}

async fn try_target(runner: &Runner, target: Target) -> Result<String> {
    try_program(runner, PROGRAM, target, ("2", "8\n")).await?;
    Ok(format!("compiled and ran a program for {}", target.triple))
}

async fn try_converter(runner: &Runner) -> Result<String> {
    try_program(runner, EXPORT, Target::HOST, ("-8", "")).await?;
    Ok(format!("IREE {IREE_VERSION} converted a program from StableHLO"))
}

async fn try_caller(
    runner: &Runner,
    language: CallerLanguage,
    source: &str,
    targets: &[Target],
) -> Result<String> {
    for &target in targets {
        let caller = Some(CallerSource { language, source: source.to_owned() });
        let request = RunRequest { caller, targets: vec![target], ..RunRequest::new(PROGRAM) };
        let outcome = succeed(runner, request).await.with_context(|| format!("on {target}"))?;
        ensure!(outcome.stdout == "8\n2\n", "the test run went wrong: {outcome:?}");
    }
    let names: Vec<_> = targets.iter().map(|target| target.name()).collect();
    Ok(format!("compiled and ran a caller on {}", names.join(", ")))
}

/// `expected` is the result for 8, and the output.
async fn try_program(runner: &Runner, source: &str, target: Target, expected: (&str, &str)) -> Result<()> {
    let request =
        RunRequest { args: Some(vec!["8".to_owned()]), targets: vec![target], ..RunRequest::new(source) };
    let outcome = succeed(runner, request).await?;
    let result: Vec<_> = outcome.results.iter().flat_map(|value| value.elements.iter()).collect();
    ensure!(result == [expected.0] && outcome.stdout == expected.1, "the test run went wrong: {outcome:?}");
    Ok(())
}

async fn succeed(runner: &Runner, request: RunRequest) -> Result<Outcome> {
    let events: Vec<_> = runner.run(request).collect().await;
    let outcome = Outcome::of(0, &events).context("the test run broke off")?;
    if let Some(error) = outcome.error() {
        bail!("{}{}", error.message, error.help.as_ref().map(|help| format!(". {help}")).unwrap_or_default());
    }
    Ok(outcome)
}

async fn try_store(flags: &StoreFlags) -> Result<String> {
    let location = flags.location()?;
    let store = Store::open(&location, None)?;
    store.probe().await.with_context(|| {
        format!("cannot write to {location}, read and delete there; mend it, or choose another --store")
    })?;
    let size = match store.size().await {
        Ok(bytes) => format!("and holds {}", ByteSize(bytes)),
        Err(error) => {
            format!("but cannot be listed, which only --max-store needs: {}", causes(&error.into()))
        }
    };
    Ok(format!("{location} is writable, {size}"))
}
