//! Writing expectations from a run.

use super::*;

#[test]
fn blessing_rewrites_only_the_expectations() {
    let file = "// mlirplay 1\n// expect output:\n// | 1\n//   Targets: all\n// expect result: 0\ncode\n";
    let seven = returned(value("i32", &[], "7"));
    let outcomes =
        [seven.clone(), Outcome { target: Target::Riscv64, ..seven }, ended(Target::Wasm32, Status::Crashed)];
    let mut snippet = Snippet::parse(file).unwrap();
    snippet.expect(&outcomes);
    assert_eq!(
        snippet.write_expectations_into(file).unwrap(),
        "// mlirplay 1\n//   Targets: all\n// expect result on x86_64 riscv64: 7\n\
         // expect status on wasm32: crashed\n\ncode\n"
    );
    assert!(outcomes.iter().all(|outcome| snippet.check(outcome).is_empty()));
}

/// The header's lines after blessing, and the objections.
fn bless(lines: &str, outcomes: &[Outcome]) -> (String, String) {
    let Blessing { snippet, objections } = with_header(lines).blessed(outcomes);
    assert!(outcomes.iter().all(|outcome| snippet.check(outcome).is_empty()), "{snippet}");
    (snippet.expected.iter().map(Expectation::to_string).collect(), objections.join("; "))
}

fn failed_at(line: u32, status: Status) -> Outcome {
    let error = Diagnostic::error("no such op").at(Position { line, column: 1 });
    Outcome { diagnostics: vec![error], ..ended(Target::X86_64, status) }
}

#[test]
fn blessing_objects_to_checking_less_and_to_doubtful_values() {
    let seven = returned(value("i32", &[], "7"));
    let cut = Value { cut: true, ..value("memref<9xi32>", &[9], "1") };
    let warned = Outcome { diagnostics: vec![Diagnostic::warning("dangling")], ..seven.clone() };
    let with_argument = |argument| Outcome { arguments: vec![argument], ..seven.clone() };
    for (lines, outcome, objection) in [
        ("// expect result: 42", failed_at(1, Status::CompileError), "end as compile_error"),
        ("// expect status: ok", failed_at(1, Status::Crashed), "end as crashed"),
        ("// expect status: crashed", failed_at(1, Status::CompileError), "end as compile_error"),
        ("// expect status: any\n// expect result: 1", failed_at(1, Status::Crashed), "`expect result`"),
        ("// expect status: crashed\n// expect line: return", failed_at(1, Status::Crashed), "`expect line`"),
        ("// expect status: crashed\n// expect mentions: null", failed_at(1, Status::Crashed), "mentions`"),
        ("// expect result: 7\n// expect result: 8", seven.clone(), "`expect result` would be lost"),
        ("// expect prints: PASS", printed("FAIL"), "`expect prints` would be lost"),
        ("// expect result: 1", returned(cut.clone()), "result 0 is cut"),
        ("", returned(cut.clone()), "result 0 is cut"),
        ("// expect argument 0: 1", with_argument(cut.clone()), "`expect argument 0` would be lost"),
        ("", with_argument(Value { changed: true, ..cut.clone() }), "argument 0 is cut"),
        ("", warned.clone(), "warning"),
        ("// expect diagnostics: none", warned, "`expect diagnostics` would be lost"),
    ] {
        let (_, objections) = bless(lines, &[outcome]);
        assert!(objections.contains(objection), "{lines}: {objections}");
    }
    assert_eq!(bless("", &[with_argument(cut)]), ("// expect result: 7\n".to_owned(), String::new()));
}

#[test]
fn blessing_keeps_or_renews_every_expectation() {
    let seven = Outcome { arguments: vec![value("i32", &[], "2")], ..returned(value("i32", &[], "7")) };
    let on = |target| Outcome { target, ..seven.clone() };
    for (lines, outcomes, blessed) in [
        ("// expect argument 0: 1", vec![seven.clone()], "result: 7\nargument 0: 2\n"),
        ("// expect output: 1", vec![seven.clone()], "result: 7\noutput: \"\"\n"),
        ("// expect status: crashed\n// expect line: 1", vec![seven.clone()], "result: 7\n"),
        (
            "// expect status: crashed\n// expect line: 1\n// expect mentions: such",
            vec![failed_at(2, Status::Crashed)],
            "status: crashed\nline: 2\nmentions: such\n",
        ),
        (
            "// targets: all\n// expect result: 1\n// expect status on x86_64: any",
            Target::ALL.map(on).to_vec(),
            "status on x86_64: any\nresult on riscv64 wasm32 aarch64: 7\n",
        ),
    ] {
        let (header, objections) = bless(lines, &outcomes);
        assert_eq!((header.replace("// expect ", "").as_str(), objections.as_str()), (blessed, ""));
    }
}

#[test]
fn blessing_keeps_the_source_of_a_file_with_lone_carriage_returns() {
    let file = "// mlirplay 1\r// arg: 1\r\r// Doubles.\rmodule {}\r";
    let snippet = Snippet::parse(file).unwrap();
    assert_eq!(Snippet::parse(&snippet.write_expectations_into(file).unwrap()), Ok(snippet));
}
