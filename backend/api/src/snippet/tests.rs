//! Reading, writing and checking snippets.

mod blessing;
mod callers;

use mlirplay_targets::Target;
use mlirplay_values::value::Value;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::caller::{CallerLanguage, CallerSource};
use crate::diagnostic::{Diagnostic, Position};
use crate::event::{Event, EventBody, Status, Timings};
use crate::options::{Options, VECTOR_LENGTHS};
use crate::request::RunRequest;
use crate::view::View;

const SOURCE: &str = "func.func @f() {\n  return\n}\n";

fn with_header(lines: &str) -> Snippet {
    Snippet::parse(&format!("// mlirplay 1\n{lines}\n\n{SOURCE}")).unwrap()
}

fn value(ty: &str, shape: &[u64], elements: &str) -> Value {
    let elements = elements.split_whitespace().map(str::to_owned).collect();
    Value::new(ty, shape.to_vec(), elements)
}

fn ended(target: Target, status: Status) -> Outcome {
    let done = Event {
        variant: 0,
        target,
        body: EventBody::Done { status, timings: Timings::default(), verification: Default::default() },
    };
    Outcome::of(0, &[done]).unwrap()
}

fn returned(result: Value) -> Outcome {
    Outcome { results: vec![result], ..ended(Target::X86_64, Status::Ok) }
}

fn printed(text: &str) -> Outcome {
    Outcome { stdout: text.to_owned(), ..ended(Target::X86_64, Status::Ok) }
}

fn report(differences: Vec<Difference>) -> String {
    differences.iter().map(Difference::to_string).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_file_without_a_header_is_all_source() {
    let file = "// mlirplay is where this came from\n// entry: g\nfunc.func @f()";
    assert_eq!(Snippet::parse(file), Ok(Snippet::new(RunRequest::new(file))));
}

#[test]
fn a_header_reads_the_same_however_it_was_saved() {
    let clean = with_header("// entry: f\n// arg:\n// | [[1],\n// |  [2]]\n// targets: x86_64 wasm32");
    assert_eq!(clean.request.args.as_deref(), Some(&["[[1],\n [2]]".to_owned()][..]));
    assert_eq!(clean.request.source, SOURCE);
    let header =
        "//MLIRPlay v1 \n//\n  //  Entry :\tf \n// ARG: [[1],\n// |  [2]]\n// targets: X86-64, wasm32\n";
    for newline in ["\n", "\r\n", "\r"] {
        let file = format!("\u{feff}{}{SOURCE}", header.replace('\n', newline));
        assert_eq!(Snippet::parse(&file).as_ref(), Ok(&clean));
    }
}

#[test]
fn comments_above_the_header_stay_in_the_source() {
    let (snippet, span) =
        Snippet::parse_with_span("// RUN: x\n\n// mlirplay 1\n// vlen: 256\n\ncode").unwrap();
    assert_eq!((snippet.request.source.as_str(), snippet.request.options.vlen), ("// RUN: x\n\ncode", 256));
    assert_eq!([1, 3].map(|line| span.file_line(line)), [1, 6]);
}

#[test]
fn a_faulty_header_names_its_line_and_the_cause() {
    for (lines, cause) in [
        ("// entyr: f", "did you mean `entry`"),
        ("// Adds two numbers", "blank line"),
        ("// opt_level: 7", "0 to 3"),
        ("// targets: arm", "unknown target `arm`"),
        ("// views: asm", "unknown view"),
        ("// checked: 1", "true or false"),
        ("// tolerance: nan", "from 0"),
        ("// args: 1 2", "one `arg:` line"),
        ("// title: \"Hi\" there", "JSON string"),
        ("// | 1", "no key"),
        ("// caller_language: rust", "unknown language"),
        ("// caller_language: c", "needs a `caller`"),
        ("// expect results: 1", "did you mean `result`"),
        ("// expect argument: 1", "which argument"),
        ("// expect status: crash", "crashed"),
        ("// expect status on: ok", "no target"),
        ("// expect mentions:", "needs a value"),
    ] {
        let error = Snippet::parse(&format!("// mlirplay 1\n{lines}\n")).unwrap_err();
        assert!(error.line == 2 && error.message.contains(cause), "{lines}: {error}");
    }
    assert!(Snippet::parse("// mlirplay 2\n").unwrap_err().message.contains("version 1, not 2"));
    assert!(
        Snippet::parse("// mlirplay 1\n// vlen: 256\n// vlen: 512").unwrap_err().message.contains("twice")
    );
}

#[test]
fn floats_get_the_tolerance_and_integers_do_not() {
    let floats = returned(value("tensor<2x2xf32>", &[2, 2], "0.5 1.0000001 nan 4.01"));
    let expected = "// expect result: [[0.5, 1], [nan, 4]]";
    assert_eq!(
        report(with_header(expected).check(&floats)),
        "result 0: 1 of 4 elements differs\n  [1, 1]: expected 4, got 4.01"
    );
    assert_eq!(with_header(&format!("{expected}\n// tolerance: 0.01")).check(&floats), []);
    let integer = returned(value("i64", &[], "9223372036854775806"));
    assert_eq!(with_header("// expect result: 9223372036854775807").check(&integer).len(), 1);
}

#[test]
fn a_tiny_float_is_held_to_its_own_size() {
    for (ty, expected, got, passes) in [
        ("f64", "6.626e-34", "0", false),
        ("f64", "6.626e-34", "6.7e-34", false),
        ("f64", "6.626e-34", "-6.626e-34", false),
        ("f64", "6.626e-34", "6.626001e-34", true),
        ("f64", "1.00000000005e-10", "1.00001e-10", false),
        ("f64", "5e-324", "0", false),
        ("f32", "1e-50", "0", false),
        ("f16", "6.626e-34", "0", false),
        ("complex<f32>", "(1,1e-20)", "(1,0)", false),
        ("complex<f32>", "(1,1e-50)", "(1,0)", false),
        ("f32", "-0.0", "0", true),
        ("f64", "0", "1.2e-16", true),
        ("f64", "0", "1e-9", false),
    ] {
        let differences =
            with_header(&format!("// expect result: {expected}")).check(&returned(value(ty, &[], got)));
        assert_eq!(differences.is_empty(), passes, "{expected} against {got} as {ty}");
    }
    assert_eq!(with_header("// expect output: h = 6.626e-34").check(&printed("h = 0")).len(), 1);
}

#[test]
fn a_wrong_shape_or_count_or_a_cut_value_never_passes() {
    let pair = value("tensor<2xi32>", &[2], "3 3");
    let check = |lines, outcome| report(with_header(lines).check(outcome));
    let once = returned(pair.clone());
    assert_eq!(check("// expect result: 3", &once), "result 0: expected shape [], got [2]");
    assert_eq!(check("// expect result: [3, 3]\n// expect result: 1", &once), "result 1: the run gave none");
    let twice = Outcome { results: vec![pair.clone(), pair.clone()], ..once.clone() };
    assert_eq!(check("// expect result: [3, 3]", &twice), "number of results: expected 1, got 2");
    let cut = returned(Value { cut: true, ..pair });
    assert!(check("// expect result: [3, 3]", &cut).contains("--max-elements"));
}

#[test]
fn a_target_with_its_own_status_inherits_nothing() {
    let snippet = with_header(
        "// expect result: 1\n// expect result on riscv64: 2\n// expect status on wasm32: unsupported",
    );
    let two = returned(value("i32", &[], "2"));
    assert_eq!(report(snippet.check(&two)), "result 0: expected 1, got 2");
    assert_eq!(snippet.check(&Outcome { target: Target::Riscv64, ..two }), []);
    assert_eq!(snippet.check(&ended(Target::Wasm32, Status::Unsupported)), []);
    assert_eq!(
        report(snippet.check(&ended(Target::X86_64, Status::Crashed))),
        "status: expected ok, got crashed"
    );
}

#[test]
fn a_fault_of_the_server_neither_passes_nor_is_expected() {
    let failed = ended(Target::X86_64, Status::InternalError);
    let mut snippet = with_header("// expect status: any");
    assert_eq!(snippet.check(&failed).len(), 1);
    snippet.expect(&[failed]);
    assert_eq!(snippet.expected, []);
}

#[test]
fn failures_are_checked_by_words_and_line() {
    let error = Diagnostic::error("Out of bounds").at(Position { line: 2, column: 3 });
    let outcome = Outcome { diagnostics: vec![error], ..ended(Target::X86_64, Status::Crashed) };
    let faults = |lines: &str| with_header(&format!("// expect status: any\n{lines}")).check(&outcome).len();
    assert_eq!(faults("// expect mentions: out of\n// expect line: 2\n// expect line: return"), 0);
    assert_eq!(faults("// expect mentions: null\n// expect line: 1\n// expect line: func.func"), 3);
    assert_eq!(faults("// expect diagnostics: none\n// expect prints: 1"), 2);
}

#[test]
fn addresses_in_the_output_do_not_count() {
    let recorded = printed("Unranked Memref base@ = 0x55aa10 rank = 1\n[1,  2]\n");
    assert_eq!(
        recorded.reproduction(&printed("Unranked Memref base@ = 0x7f3000 rank = 1\n[1,  2]\n")).differences,
        []
    );
    assert_eq!(
        report(
            recorded
                .reproduction(&printed("Unranked Memref base@ = 0x7f3000 rank = 1\n[1,  3]\n"))
                .differences
        ),
        "output, line 2:\n  expected: [1,  2]\n  got:      [1,  3]"
    );
}

#[test]
fn a_crash_is_reproduced_at_any_address() {
    let crashed = |message| Outcome {
        diagnostics: vec![Diagnostic::error(message)],
        ..ended(Target::X86_64, Status::Crashed)
    };
    assert_eq!(
        crashed("the memory at 0x11230").reproduction(&crashed("the memory at 0x4000802000")).differences,
        []
    );
    assert_eq!(
        crashed("instruction, 0x0000000b")
            .reproduction(&crashed("instruction, 0x0000002b"))
            .differences
            .len(),
        1
    );
}

#[test]
fn a_recording_keeps_to_its_budget_and_drops_timeouts() {
    let whole = Outcome {
        stdout: "line é\n".repeat(999),
        ..returned(value("tensor<999xi8>", &[999], &"7 ".repeat(999)))
    };
    let recording =
        Recording::new(String::new(), vec![whole.clone(), ended(Target::Wasm32, Status::Timeout)], 400);
    let [recorded] = &recording.outcomes[..] else { panic!("{recording:?}") };
    assert!(recorded.output_cut && recorded.results[0].cut);
    assert!(serde_json::to_string(recorded).unwrap().len() < 700);
    let reproduction = recorded.reproduction(&whole);
    assert_eq!(reproduction.differences, []);
    assert_eq!(reproduction.partial, ["the first 12 lines of the output"]);
    let mut changed = whole;
    changed.results[0].elements.set(5, "8".to_owned());
    let differences = recorded.reproduction(&changed).differences;
    assert!(matches!(&differences[..], [Difference::Cells { cells, .. }] if *cells == [5]));
}

#[test]
fn what_a_recording_cuts_off_is_compared_by_its_digest_or_said_to_be_unknown() {
    let ending_in = |last: &str| returned(value("tensor<99xf32>", &[99], &("1 ".repeat(98) + last)));
    let mut recorded = Recording::new(String::new(), vec![ending_in("0")], 40).outcomes.remove(0);
    assert_eq!(recorded.results[0].digest.as_deref(), Some("9a2c9b9b45fb6691"));
    assert_eq!(recorded.reproduction(&ending_in("-0")), Reproduction::default());
    assert_eq!(
        report(recorded.reproduction(&ending_in("2")).differences),
        "result 0: the first 10 of 99 elements are the same, but the checksum of the rest is not"
    );

    recorded.results[0].digest = None;
    assert_eq!(recorded.reproduction(&ending_in("2")).partial, ["the first 10 of 99 elements of result 0"]);
}

#[test]
fn an_expect_line_that_is_not_read_is_found() {
    let unread = |file: &str| Snippet::parse(file).unwrap().unread_expectation();
    for line in [
        "// expect result: 1",
        "//EXPECT  Argument 0 on wasm32 : 1",
        "/// expect status on wasm32: ok",
        "// expect resutl: 1",
        "// expect-result: 1",
        "// expect result 1",
        "// expect status crashed",
        "// expect: 1",
        "// expect caller line: free",
        "return // expect output:",
    ] {
        for (file, number) in [
            (format!("{line}\n{SOURCE}"), 1),
            (format!("{line}\n// mlirplay 1\n\n{SOURCE}"), 1),
            (format!("// mlirplay 1\n// expect result: 1\n\n{line}\n{SOURCE}"), 1),
            (format!("// mlirplay 1\n\n{SOURCE}{line}"), 4),
        ] {
            assert_eq!(unread(&file).and_then(|error| error.line), Some(number), "{file}");
        }
    }
    for prose in [
        "// Expect pad value after 7 elements",
        "// expected-error @+1 {{a: b}}",
        "// Expect the result: it is even",
        "// expect output to be sorted",
        "vector.print str \"// expect result: 1\"",
    ] {
        assert_eq!(unread(prose), None, "{prose}");
    }
    let idle = with_header("// expect result on wasm32: 1").unread_expectation().unwrap();
    assert!(idle.message.contains("`expect result on wasm32` is not checked"));
    let replaced = with_header("// expect result: 1\n// expect status on x86_64: ok").unread_expectation();
    assert!(replaced.unwrap().message.contains("`expect result` is not checked"));
    let twice = with_header("// expect status: crashed\n// expect status: ok");
    assert_eq!(report(twice.check(&printed(""))), "status: expected crashed, got ok");
}

/// Text made of what the header's syntax gives a meaning to.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "// mlirplay 1\n",
        "//",
        "|",
        ":",
        "\"",
        "\\",
        " ",
        "\t",
        "\n",
        "\r",
        "\0",
        "\u{feff}",
        "\u{85}",
        "\u{a0}",
        "é大",
        "arg",
        "args",
        "none",
        "expect",
        " on ",
        "result",
        "argument",
        "status",
        "all",
        "@a.cpp",
        "targets",
        "1",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..12).prop_map(|pieces| pieces.concat())
}

prop_compose! {
    fn any_request()(
        (source, section) in (awkward_text(), prop::option::of(0..3u32)),
        (entry, pipeline) in (prop::option::of(awkward_text()), prop::option::of(awkward_text())),
        caller in prop::option::of((prop::sample::select(CallerLanguage::ALL.to_vec()), awkward_text())),
        args in prop::option::of(prop::collection::vec(awkward_text(), 0..3)),
        targets in prop::sample::subsequence(Target::ALL.to_vec(), 1..=3).prop_shuffle(),
        [finish, checked, thorough, bare_pointers] in any::<[bool; 4]>(),
        (opt_level, vlen, repeat) in (0..=3u8, prop::sample::select(VECTOR_LENGTHS.to_vec()), 1..3u32),
        views in prop::collection::vec(prop::sample::select(View::ALL.to_vec()), 0..3),
    ) -> RunRequest {
        let options = Options { section, pipeline, finish, opt_level, vlen, checked, thorough, bare_pointers, repeat };
        let caller = caller.map(|(language, source)| CallerSource { language, source });
        RunRequest { entry, args, caller, targets, views, options, ..RunRequest::new(source) }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_request_survives_its_file(request in any_request(), title in awkward_text(), output in awkward_text()) {
        let expected = vec![Expectation { on: request.targets.clone(), claim: Claim::Output(output) }];
        let snippet = Snippet { title: Some(title), tolerance: Some(1.5e-5), expected, ..Snippet::new(request) };
        prop_assert_eq!(Snippet::parse(&snippet.to_string()), Ok(snippet));
    }

    #[test]
    fn any_header_is_refused_or_read_for_good(lines in prop::collection::vec(header_line(), 0..4), rest in awkward_text()) {
        let file = format!("// mlirplay 1\n{}{rest}", lines.concat());
        if let Ok(snippet) = Snippet::parse(&file) {
            prop_assert_eq!(Snippet::parse(&snippet.to_string()), Ok(snippet.clone()));
            prop_assert_eq!(Snippet::parse(&snippet.write_expectations_into(&file).unwrap()), Ok(snippet.clone()));
            snippet.check(&returned(value("tensor<1xf32>", &[1], "1")));
        }
    }
}

fn header_line() -> impl Strategy<Value = String> {
    let keys = [
        "arg:",
        "title:",
        "caller:",
        "targets:",
        "|",
        "",
        "expect result:",
        "expect line on wasm32:",
        "expect ",
    ];
    (prop::sample::select(keys.to_vec()), awkward_text()).prop_map(|(key, text)| format!("// {key} {text}\n"))
}

#[test]
fn an_unchecked_request_keeps_the_text_that_its_link_was_made_from() {
    let checked = RunRequest::new(SOURCE);
    let unchecked = checked.clone().with_options(|options| options.checked = false);
    assert!(!Snippet::identity(&unchecked).contains("checked"));
    assert!(Snippet::identity(&checked).contains("// checked: true\n"));
}
