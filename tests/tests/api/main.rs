//! The HTTP API, as its clients and operators see it.

mod access;
mod admission;
mod files;
mod large_values;
mod operation;
mod page_files;
mod runs;
mod verification;
mod views;

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::{programs, request};

const RUN: &str = "/api/v1/run";

fn addition() -> RunRequest {
    request(programs::ADD, Target::X86_64, &["2", "3"])
}

fn endless() -> RunRequest {
    RunRequest::new(programs::ENDLESS)
}
