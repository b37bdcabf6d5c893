use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn spelled(text: &str) -> String {
    spell(parse(text).unwrap())
}

#[test]
fn every_way_to_write_a_pipeline_gives_the_same_passes() {
    for text in [
        "builtin.module(cse,canonicalize{top-down=false max-iterations=2})",
        "builtin.module(\r\n  cse,\r\n  canonicalize{ top-down=false\r\n  max-iterations=2 },\r\n)",
        "'builtin.module(cse, canonicalize{top-down=false max-iterations=2})'",
        "cse canonicalize{top-down=false max-iterations=2}",
        "-cse --canonicalize='top-down=false max-iterations=2'",
        "\u{feff}–cse –canonicalize=“top-down=false max-iterations=2”",
        "$ /usr/bin/mlir-opt-22 in.mlir --cse \\ \r\n\t--canonicalize=\"top-down=false max-iterations=2\" -o out",
        "mlir-opt %s --mlir-timing -cse | mlir-opt '-canonicalize={top-down=false max-iterations=2}' | llc -O2",
        "mlir-opt -pass-pipeline 'builtin.module(cse)' -p='canonicalize{top-down=false max-iterations=2}'\n\
         mlir-translate --mlir-to-llvmir",
        "// RUN: mlir-opt %s -cse \\\n// RUN: -canonicalize='top-down=false max-iterations=2' | FileCheck %s",
    ] {
        assert_eq!(
            spelled(text),
            "builtin.module(cse,canonicalize{top-down=false max-iterations=2})",
            "{text}"
        );
    }
}

#[test]
fn nested_passes_become_one_step_each() {
    assert_eq!(
        spelled("builtin.module(func.func(cse,sccp),inline{op-pipelines={func.func(cse), x}})"),
        "builtin.module(func.func(cse),func.func(sccp),inline{op-pipelines={func.func(cse), x}})"
    );
    assert_eq!(spelled("func.func(cse)"), "builtin.module(func.func(cse))");
    assert_eq!(spelled("builtin.module()"), "builtin.module()");
}

#[test]
fn a_pass_that_ends_like_a_tool_is_a_pass() {
    for text in ["--async-runtime-ref-counting-opt", "async-runtime-ref-counting-opt"] {
        assert_eq!(spelled(text), "builtin.module(async-runtime-ref-counting-opt)");
    }
}

#[test]
fn mistakes_are_named() {
    assert_eq!(parse("builtin.module(cse"), Err(PipelineError::Unclosed('(')));
    assert_eq!(parse("cse{a=1"), Err(PipelineError::Unclosed('{')));
    assert_eq!(parse("cse)"), Err(PipelineError::Unexpected(")".into())));
    assert_eq!(parse("--cse 'open"), Err(PipelineError::Quoting));
    assert_eq!(parse("--cse sccp"), Err(PipelineError::Unexpected("sccp".into())));
    assert_eq!(parse("--pass-pipeline"), Err(PipelineError::MissingValue("--pass-pipeline".into())));
    assert_eq!(parse("--cse='},sccp{'"), Err(PipelineError::Unexpected("},sccp{".into())));
}

#[test]
fn options_can_be_read_and_changed() {
    let mut pass = parse("--a='x y={1 2} z=3'").unwrap().remove(0);
    assert_eq!((pass.option("x"), pass.option("y"), pass.option("w")), (Some("true"), Some("1 2"), None));
    pass.set_option("z", Some("4"));
    pass.set_option("x", None);
    assert_eq!(pass.to_string(), "a{y={1 2} z=4}");
}

#[test]
fn a_run_line_is_expanded_as_lit_would() {
    let source = "// DEFINE: %{options} = vl=2\n\
                  // DEFINE: %{compile} = mlir-opt %s \\\n\
                  // DEFINE:   --sparsifier=\"%{options}\"\n\
                  // REDEFINE: %{options} = vl=4 enable-amx\n\
                  // RUN: rm -f %t\n\
                  // RUN: %{compile} | mlir-runner -e main; $(touch x)\n\
                  func.func @main() { return }";
    assert_eq!(run_line(source).as_deref(), Some("--sparsifier='vl=4 enable-amx'"));
    assert_eq!(run_line("// RUN: mlir-runner %s -e main"), None);
    assert_eq!(run_line("// DEFINE: %{a} = %{a} %{a}\n// RUN: mlir-opt -cse %{a}"), None);
}

fn fragments() -> impl Strategy<Value = String> {
    let pieces = [
        "builtin.module(",
        "func.func(",
        ")",
        "{",
        "}",
        "cse",
        "--cse",
        "=",
        ",",
        " ",
        "\n",
        "'",
        "\"",
        "\\",
        "|",
        "mlir-opt ",
        "-p",
        "-o",
        "// RUN: ",
        "// DEFINE: ",
        "%{a}",
        "é",
        "–",
        "\0",
        "#",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..14).prop_map(|pieces| pieces.concat())
}

#[test]
fn an_option_that_ends_like_a_tool_makes_no_command_line() {
    let text = "builtin.module(snapshot-op-locations{filename=out/after-opt tag=x})";
    assert_eq!(spell(parse(text).unwrap()), text);
}

#[test]
fn a_run_line_may_have_been_through_a_forum_too() {
    let line = "// RUN: mlir-opt\u{a0}%s –cse\u{a0}--canonicalize=“max-iterations=2 top-down”";
    assert_eq!(spell(parse(line).unwrap()), "builtin.module(cse,canonicalize{max-iterations=2 top-down})");
}

#[test]
fn a_flag_is_off_in_every_spelling_that_llvm_reads() {
    for (written, is_on) in [
        ("x", true),
        ("x=True", true),
        ("x=", true),
        ("x=False", false),
        ("x=0", false),
        ("x='FALSE'", false),
    ] {
        assert_eq!(parse(&format!("pass{{{written}}}")).unwrap()[0].flag("x"), Some(is_on), "{written}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_parses_is_spelled_so_that_it_parses_the_same(text in fragments()) {
        if let Ok(passes) = parse(&text) {
            let once = spell(passes);
            prop_assert_eq!(spell(textual::parse(&once).unwrap()), once);
        }
    }
}
