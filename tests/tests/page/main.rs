//! The page in Chromium, and more briefly in Firefox, against a real server.

mod addresses;
mod callers;
mod claims;
mod convention;
mod debugging;
mod drafts;
mod editing;
mod exercises;
mod firefox;
mod layout;
mod lessons;
mod lowering;
mod own_caller;
mod pasted;
mod pipelines;
mod running;
mod saved_csv;
mod sharing;
mod tables;
mod undo;
mod verification;
mod weight;

use mlirplay_tests::Server;
use mlirplay_tests::browser::{Browser, EDITOR, testid};

const SCALE: &str = "func.func @scale(%x: tensor<2x2xf32>, %by: f32) -> tensor<2x2xf32> {
  %factors = tensor.splat %by : tensor<2x2xf32>
  %scaled = arith.mulf %factors, %x : tensor<2x2xf32>
  return %scaled : tensor<2x2xf32>
}";

const PIPELINE: &str = "[data-testid=pipeline] .cm-content";

/// A busy machine must not turn a slow run into a timeout.
async fn patient_server() -> Server {
    Server::with_flags(&["--compile-timeout", "100s", "--run-timeout", "100s"]).await
}

/// A first visit, once the opening example has run.
async fn visit() -> (Server, Browser) {
    let server = patient_server().await;
    let browser = Browser::open(&server.url).await;
    all_targets_end(&browser, "ok").await;
    (server, browser)
}

/// Those that the opening example names.
async fn all_targets_end(browser: &Browser, status: &str) {
    for target in mlirplay_api::snippet::ALL_IN_VERSION_1 {
        browser.sees_status(target, status).await;
    }
}

/// Pastes a program, waits for the form to offer `entry`, and fills in the arguments.
async fn enter(browser: &Browser, source: &str, entry: &str, args: &[&str]) {
    browser.fill(EDITOR, source).await;
    browser.until(&testid("entry"), |chosen| chosen == [entry]).await;
    for (index, text) in args.iter().enumerate() {
        browser.fill(&testid(&format!("arg-{index}")), text).await;
    }
}

async fn run(browser: &Browser, source: &str, entry: &str, args: &[&str]) {
    enter(browser, source, entry, args).await;
    browser.click(&testid("run")).await;
}
