//! The signatures that the tab shows are those that the lowering makes.

use mlirplay_api::convention::Level;
use mlirplay_api::event::EventBody;
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::inspect;
use crate::signatures::{Echo, any_type, echoes};

fn text(level: &Level) -> String {
    level.spans.iter().map(|span| span.text.as_str()).collect()
}

fn without_names(signature: &str) -> String {
    let mut parts = signature.split('%');
    let head = parts.next().unwrap();
    parts.fold(head.to_owned(), |text, part| text + part.split_once(": ").map_or(part, |(_, ty)| ty))
}

#[tokio::test]
async fn llvm_signatures_are_the_lowered_ones() {
    let server = Server::start().await;
    for (echo, target) in echoes(24, any_type()).iter().zip(Target::ALL.into_iter().cycle()) {
        let run = inspect(
            &server,
            RunRequest { views: vec![View::Stages], ..request(&echo.source(), target, &[]) },
        )
        .await;
        let lowered = run
            .others
            .iter()
            .rev()
            .find_map(|event| if let EventBody::Stage(stage) = event { Some(stage) } else { None });
        let headers: Vec<_> = lowered.unwrap().ir.lines().map(|line| without_names(line.trim())).collect();
        for level in &run.convention.levels[2..4] {
            let shown = without_names(&text(level));
            let is_shown =
                |header: &String| header.strip_prefix(&shown).is_some_and(|rest| !rest.starts_with(" ->"));
            assert!(headers.iter().any(is_shown), "{shown}\nis not in\n{}", lowered.unwrap().ir);
        }
    }
}

#[tokio::test]
async fn every_level_links_every_value() {
    let server = Server::start().await;
    let source = Echo::new(&["tensor<2xf32>", "i32"], [1, 0]).source();
    let levels = inspect(&server, request(&source, Target::X86_64, &[])).await.convention.levels;
    let texts: Vec<_> = levels.iter().map(text).collect();
    assert_eq!(texts[0], "func.func @echo(%a0: tensor<2xf32>, %a1: i32) -> (i32, tensor<2xf32>)");
    assert_eq!(texts[1], "func.func @echo(%a0: memref<2xf32>, %a1: i32) -> (i32, memref<2xf32>)");
    assert_eq!(texts[4], "void _mlir_ciface_echo(Results *results, memref_1d_f32 *arg_a0, int32_t arg_a1);");
    assert_eq!(texts[5], r#"invokePacked("_mlir_ciface_echo", {&&results, &&arg_a0, &arg_a1})"#);
    for level in &levels {
        assert!((0..4).all(|slot| level.spans.iter().any(|span| span.slots.contains(&slot))), "{level:?}");
    }
}

#[tokio::test]
async fn bare_pointers_have_no_descriptor_and_no_wrapper() {
    let server = Server::start().await;
    let source = Echo::new(&["memref<2x3xf32>", "i32"], [1]).source();
    let run = inspect(
        &server,
        request(&source, Target::X86_64, &[]).with_options(|options| options.bare_pointers = true),
    )
    .await;
    let texts: Vec<_> = run.convention.levels.iter().map(text).collect();
    assert_eq!(texts[2..4], ["llvm.func @echo(%a0: !llvm.ptr, %a1: i32) -> i32", ""]);
    assert_eq!(texts[5], r#"invokePacked("echo", {&arg_a0, &arg_a1, &result})"#);
    assert_eq!(run.convention.parameters.len(), 2);
}

#[tokio::test]
async fn the_first_level_is_as_written_whatever_a_pass_does_to_the_signature() {
    let server = Server::start().await;
    let out_params = "--buffer-results-to-out-params=modify-public-functions";
    for (written, body, pipeline, called) in [
        (
            "func.func @f(%m: memref<2xi32>) -> memref<2xi32>",
            "return %m : memref<2xi32>",
            out_params,
            "func.func @f(%m: memref<2xi32>, %arg1: memref<2xi32>)",
        ),
        (
            "func.func @f(%q: !quant.uniform<i8:f32, 2.000000e+00>) -> !quant.uniform<i8:f32, 2.000000e+00>",
            "return %q : !quant.uniform<i8:f32, 2.0>",
            "--strip-func-quant-types --canonicalize",
            "func.func @f(%q: i8) -> i8",
        ),
    ] {
        let mut request = request(&format!("{written} {{ {body} }}"), Target::X86_64, &[]);
        (request.options.pipeline, request.options.finish) = (Some(pipeline.to_owned()), true);
        let levels = inspect(&server, request).await.convention.levels;
        assert_eq!((&*levels[0].title, &*text(&levels[0])), ("As written", written));
        assert_eq!((&*levels[1].title, &*text(&levels[1])), ("After the passes", called));
    }

    let written = "llvm.func @f(%x: i32) -> i32";
    let request = request(&format!("{written} {{ llvm.return %x : i32 }}"), Target::X86_64, &[]);
    let run = inspect(&server, request.with_options(|options| options.bare_pointers = true)).await;
    assert_eq!(text(&run.convention.levels[0]), written);
}
