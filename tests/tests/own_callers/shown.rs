//! The views of a run with a caller.

use mlirplay_api::caller::{CallerCall, CallerDeclaration};
use mlirplay_api::convention::Diagram;
use mlirplay_api::event::EventBody;
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

async fn shown(server: &Server, request: RunRequest) -> (Vec<CallerDeclaration>, Vec<CallerCall>) {
    let mut found = (Vec::new(), Vec::new());
    for event in server.run(&RunRequest { views: vec![View::Memory], ..request }).await {
        match event.body {
            EventBody::Declarations { declarations } => found.0 = declarations,
            EventBody::Calls { calls } => found.1 = calls,
            _ => {}
        }
    }
    found
}

fn values(diagram: &Diagram) -> Vec<&str> {
    diagram.fields.iter().filter(|it| it.slot.is_some()).map(|it| it.value.as_str()).collect()
}

#[tokio::test]
async fn the_descriptors_are_those_that_arrived_also_if_the_run_fails() {
    let server = Server::start().await;
    let caller = "float _mlir_ciface_pick(Grid *, intptr_t, intptr_t);\nint main(void) { float d[6] = {0, 1, 2, 3}; Grid m = {NULL, d, 0, {2, 3}, {1, 2}};
        for (int i = 0; i < 20; i++) _mlir_ciface_pick(&m, 1, 0); }";
    for target in Target::ALL {
        let request = on(&[target], c(PICK, caller));
        let (_, calls) = shown(&server, unchecked(request.clone())).await;
        assert_eq!((calls.len(), calls[0].line, calls[0].symbol.as_str()), (8, 8, "_mlir_ciface_pick"));
        assert_eq!(values(&calls[0].arguments[0])[2..], ["0", "2", "3", "1", "2"]);
        assert_eq!([values(&calls[0].arguments[1]), values(&calls[0].results[0])], [["1"], ["3"]]);
        let (_, calls) = shown(&server, request).await;
        assert_eq!((calls.len(), calls[0].arguments.len(), calls[0].results.len()), (1, 3, 0));
    }
}

#[tokio::test]
async fn an_unranked_result_comes_with_its_ranked_descriptor() {
    let server = Server::start().await;
    let caller = "void _mlir_ciface_unranked(void *);\nint main(void) { intptr_t any[2]; _mlir_ciface_unranked(any); }";
    let (_, calls) = shown(&server, on(&[Target::Wasm32], c(OWNERS, caller))).await;
    assert_eq!(
        (values(&calls[0].results[0])[0], &values(&calls[0].results[1])[2..]),
        ("1", &["0", "3", "1"][..])
    );
}

#[tokio::test]
async fn a_declaration_stands_beside_the_right_one() {
    let server = Server::start().await;
    let request = on(
        &[Target::X86_64],
        c(
            SUM,
            "float _mlir_ciface_sum(Row *x, double start);\nvoid *used = _mlir_ciface_sum;\nint main(void) {}",
        ),
    );
    for request in [request.clone(), unchecked(request)] {
        let [CallerDeclaration { line: 6, matches: false, written, right, .. }] =
            &shown(&server, request).await.0[..]
        else {
            panic!()
        };
        assert!(
            written.contains("Row") && written.contains("strides[1]") && written.ends_with("double start);"),
            "{written}"
        );
        assert_eq!(*right, written.replace("double", "float"));
    }
}

#[tokio::test]
async fn the_code_on_show_is_the_sources_without_checks_even_if_the_caller_is_wrong() {
    let server = Server::start().await;
    let code = async |request: RunRequest| {
        let events = server
            .run(&RunRequest { views: vec![View::LlvmIr, View::Stages], ..on(&[Target::X86_64], request) })
            .await;
        assert!(events.iter().any(|event| matches!(event.body, EventBody::Stage(_))));
        events
            .into_iter()
            .find_map(|event| if let EventBody::LlvmIr(ir) = event.body { Some(ir) } else { None })
            .unwrap()
    };
    let alone = code(RunRequest::new(SUM)).await;
    assert_eq!(code(c(SUM, "int main(void) {}")).await, alone);
    assert_eq!(code(c(SUM, "no C at all")).await, alone);
}
