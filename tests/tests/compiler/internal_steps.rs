//! Internal steps in the user's own pipeline: in their place, out of it, and misspelt.

use mlirplay_api::event::Status;
use mlirplay_api::reply::{InternalStep, ServerInfo};
use mlirplay_targets::Target;
use mlirplay_tests::programs::ADD;
use mlirplay_tests::{Server, request};

use crate::shown::show_stages;
use crate::{fixed, on, patient_server, refusal, request_in, results, with_pipeline};

const ATTENTION: &str = "www/examples/09-attention.mlir";

#[tokio::test]
async fn every_step_is_harmless_twice_at_either_end() {
    let server = patient_server().await;
    let info: ServerInfo = server.get("/api/v1/info").send().await.unwrap().json().await.unwrap();
    assert!(info.internal_steps.len() > 40);
    let attention = on(Target::X86_64, &request_in(ATTENTION)).with_options(|options| options.opt_level = 0);
    let automatic = server.outcome(&attention).await;
    for InternalStep { name, reason } in info.internal_steps {
        let rest = automatic.pipeline.as_ref().unwrap().trim_start_matches("builtin.module(");
        let pipeline = format!("builtin.module({name},{name},{},{name},{name})", &rest[..rest.len() - 1]);
        let shown = show_stages(&server, &with_pipeline(&pipeline, &attention)).await;
        let outcome = shown.outcome.unwrap();
        assert_eq!(outcome.results, automatic.results, "{name}: {:?}", outcome.diagnostics);
        assert!(shown.stages.iter().all(|stage| stage.pass != name || stage.reason == reason), "{name}");
    }
}

#[tokio::test]
async fn a_misused_step_is_refused_with_the_reason() {
    let server = Server::start().await;
    let source = "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
      %y = math.expm1 %x : tensor<2xf32>
      return %y : tensor<2xf32>
    }";
    for (pipeline, reason) in [
        ("builtin.module(func.func(call-libm))", "cannot be nested"),
        ("--call-libm=fast", "takes no options"),
        ("call-libm", "cannot rewrite a math.expm1 on tensors"),
    ] {
        let own = with_pipeline(pipeline, &request(source, Target::X86_64, &[]))
            .with_options(|options| options.finish = true);
        let error = refusal(&server, &own).await;
        assert!(error.message.contains(reason), "{pipeline}: {error:?}");
    }
}

#[tokio::test]
async fn a_misspelt_or_missing_step_is_one_click_from_working() {
    let server = Server::start().await;
    let attention = request_in(ATTENTION);
    for (pipeline, help) in [
        ("--decompose-sofmax", "Did you mean `decompose-softmax`?"),
        ("cse", "Lower it with decompose-softmax"),
    ] {
        let own = with_pipeline(pipeline, &on(Target::Wasm32, &attention));
        let error = refusal(&server, &own).await;
        assert!(error.help.as_ref().unwrap().starts_with(help), "{error:?}");
        for target in Target::ALL {
            let expected = results(&server, &on(target, &attention)).await;
            assert_eq!(results(&server, &on(target, &fixed(&own, &error))).await, expected);
        }
    }
}

#[tokio::test]
async fn only_naming_the_safeguards_turns_them_on() {
    let server = Server::start().await;
    let source = "func.func @f() -> f32 {
      %zero = arith.constant 0.0 : f32
      %angle = math.atan2 %zero, %zero : f32
      return %angle : f32
    }";
    let unchecked = request(source, Target::X86_64, &[]).with_options(|options| options.checked = false);
    for (steps, angle) in [("", "nan"), ("expand-clampf,", "nan"), ("enable-safeguards,", "0")] {
        let pipeline = format!("{steps}canonicalize,convert-to-llvm");
        assert_eq!(results(&server, &with_pipeline(&pipeline, &unchecked)).await, angle);
    }
}

#[tokio::test]
async fn a_step_that_cannot_act_where_it_stands_says_so() {
    let server = Server::start().await;
    let source = "func.func @f(%x: tensor<2xf32>) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %one = arith.constant 1.0 : f32
      %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %one) -> f32 {
        %pair = tensor.from_elements %sum, %sum : tensor<2xf32>
        %first = tensor.extract %pair[%c0] : tensor<2xf32>
        %next = arith.addf %first, %first : f32
        scf.yield %next : f32
      }
      return %last : f32
    }";
    let bufferize = "one-shot-bufferize{bufferize-function-boundaries}";
    for (pipeline, warning) in [
        (format!("{bufferize},free-temporary-buffers"), None),
        (format!("free-temporary-buffers,{bufferize}"), Some("frees nothing")),
        (format!("{bufferize},free-temporary-buffers,free-temporary-buffers"), Some("frees nothing")),
        (
            format!("{bufferize},ownership-based-buffer-deallocation,free-temporary-buffers"),
            Some("frees nothing"),
        ),
        ("cse,apply-pdl-patterns".to_owned(), Some("before the first pass")),
    ] {
        let own = with_pipeline(&pipeline, &request(source, Target::X86_64, &[]))
            .with_options(|options| options.finish = true);
        let said = server.outcome(&own).await.diagnostics;
        assert!(warning.map_or(said.is_empty(), |it| said[0].message.contains(it)), "{pipeline}: {said:?}");
        assert_eq!(results(&server, &own).await, "8", "{pipeline}");
    }
}

#[tokio::test]
async fn the_safeguards_do_not_finish_a_pipeline() {
    let own = with_pipeline("enable-safeguards,cse", &request(ADD, Target::X86_64, &[]));
    assert_eq!(Server::start().await.outcome(&own).await.status, Status::CompileError);
}
