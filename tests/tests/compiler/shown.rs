//! The views of one run, gathered from its events.

use mlirplay_api::event::{EventBody, Listing, LlvmIr, Pipeline, Stage, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_tests::Server;

#[derive(Default)]
pub struct Shown {
    pub status: Option<Status>,
    pub outcome: Option<Outcome>,
    pub pipeline: Option<Pipeline>,
    pub stages: Vec<Stage>,
    pub llvm_ir: Option<LlvmIr>,
    pub assembly: Option<Listing>,
}

pub async fn show_stages(server: &Server, request: &RunRequest) -> Shown {
    show(server, RunRequest { views: vec![View::Stages], ..request.clone() }).await
}

pub async fn show(server: &Server, request: RunRequest) -> Shown {
    let events = server.run(&request).await;
    let outcome = Outcome::of(0, &events);
    let mut shown = Shown { status: outcome.as_ref().map(|it| it.status), outcome, ..Shown::default() };
    for event in events {
        match event.body {
            EventBody::Pipeline(pipeline) => shown.pipeline = Some(pipeline),
            EventBody::Stage(stage) => shown.stages.push(stage),
            EventBody::LlvmIr(llvm_ir) => shown.llvm_ir = Some(llvm_ir),
            EventBody::Assembly(assembly) => shown.assembly = Some(assembly),
            _ => {}
        }
    }
    shown
}
