//! The `mlir-opt` command, pasted into bash and zsh, prints the last stage.

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::programs::ADD;
use mlirplay_tests::shell::Shell;
use mlirplay_tests::{Server, request, snippet_files};

use crate::shown::show_stages;
use crate::{on, patient_server, request_in, with_pipeline};

/// Returns the command.
async fn assert_prints_last_stage(server: &Server, request: &RunRequest) -> String {
    let shown = show_stages(server, request).await;
    let command = shown.pipeline.unwrap_or_else(|| panic!("{:?}", shown.outcome)).command;
    assert!(command.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')), "{command}");
    for shell in Shell::ALL {
        let last = &shown.stages.last().unwrap().ir;
        assert_eq!(shell.paste(&command).trim_end(), last.trim_end(), "{shell:?}: {command}");
    }
    command
}

#[tokio::test]
async fn it_works_for_every_example() {
    let server = patient_server().await;
    for (at, example) in snippet_files("www/examples").into_iter().map(request_in).enumerate() {
        assert_prints_last_stage(&server, &on(example.targets[at % example.targets.len()], &example)).await;
    }
}

const PATTERNS: &str = r#"module @patterns {
  pdl.pattern : benefit(1) {
    %type = pdl.type
    %x = pdl.operand
    %twice = pdl.operation "mine.twice"(%x : !pdl.value) -> (%type : !pdl.type)
    pdl.rewrite %twice {
      %sum = pdl.operation "arith.addi"(%x, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
      pdl.replace %twice with %sum
    }
  }
}
func.func @twice(%x: i32) -> i32 {
  %r = "mine.twice"(%x) : (i32) -> i32
  return %r : i32
}"#;

#[tokio::test]
async fn it_works_for_rewrites_private_entries_options_and_own_pipelines() {
    let server = patient_server().await;
    let plain = |source: &str| request(source, Target::X86_64, &[]);
    let file = |name| on(Target::X86_64, &request_in(name));
    let private = plain(&ADD.replace("func.func", "func.func private"));
    for request in [
        plain(PATTERNS),
        file("tests/snippets/lowering/schedule.mlir"),
        file("tests/snippets/explains/pipeline-sparsifier.mlir"),
        file("www/examples/04-saxpy.mlir"),
        file("www/examples/02-softmax.mlir").with_options(|options| options.bare_pointers = true),
        RunRequest { entry: Some("add".to_owned()), ..private },
        with_pipeline("--cse --convert-arith-to-llvm", &plain(ADD)),
        with_pipeline("--cse --convert-arith-to-llvm", &plain(ADD))
            .with_options(|options| options.finish = true),
    ] {
        assert_prints_last_stage(&server, &request).await;
    }
}

#[tokio::test]
async fn text_that_looks_like_shell_stays_text() {
    let server = Server::start().await;
    let shell = "$(touch a) `touch b` $HOME !! !$ ' ; touch c # \\\\";
    let with_attribute = |value: &str| {
        let source =
            format!("// {shell}\n// EOF\nfunc.func @main() attributes {{mine.note = {value}}} {{ return }}");
        request(&source, Target::X86_64, &[])
    };
    let in_string = with_attribute(&format!("\"{shell}\\nEOF\\n\ttouch d é\""));
    assert!(assert_prints_last_stage(&server, &in_string).await.contains("<<'EOF'"));
    // An attribute of an unknown dialect is printed as it was written.
    for raw in ["\n^a^b\n!!\n", "\nEOF\ntouch e\n", "\t\t é", "\u{3}\u{1b}[201~]\rtouch f\r\u{4}"] {
        assert_prints_last_stage(&server, &with_attribute(&format!("#mine.raw<{shell}{raw}>"))).await;
    }
    let in_option = with_pipeline("symbol-privatize{exclude=\"main,it's!!$(touch g)\"},cse", &in_string);
    assert_prints_last_stage(&server, &in_option).await;
}

#[tokio::test]
async fn it_ends_with_the_last_stage_shown_when_the_views_are_too_large() {
    let server = patient_server().await;
    let source =
        format!("func.func @main() attributes {{mine.note = \"{}\"}} {{ return }}", "x".repeat(8 << 20));
    let pipeline = format!("{}convert-to-llvm", "cse,".repeat(10));
    let shown = show_stages(&server, &with_pipeline(&pipeline, &request(&source, Target::X86_64, &[]))).await;
    let shown_passes = shown.stages.iter().filter(|stage| stage.pass == "cse").count();
    assert!((1..10).contains(&shown_passes) && shown.stages.iter().all(|stage| !stage.failed));
    let pipeline = shown.pipeline.unwrap();
    assert_eq!(pipeline.command.lines().next().unwrap().matches("cse").count(), shown_passes);
    assert!(pipeline.with_internal.ends_with("convert-to-llvm)") && pipeline.command.len() < 9 << 20);
}
