//! Snippets that have a caller.

use super::*;

const MAIN: &str = "int main(void) {\n\n  return f();\n}\n";

fn calling(language: CallerLanguage, source: &str) -> RunRequest {
    RunRequest {
        caller: Some(CallerSource { language, source: source.to_owned() }),
        ..RunRequest::new(SOURCE)
    }
}

fn crashed_in_caller(line: u32) -> Outcome {
    let error = Diagnostic::error("freed twice").in_caller(Position { line, column: 3 });
    Outcome { diagnostics: vec![error], ..ended(Target::X86_64, Status::Crashed) }
}

#[test]
fn only_an_awkward_line_of_a_caller_is_quoted() {
    let request = calling(CallerLanguage::Cpp, "int main() { \n\treturn 0;\n}\n");
    let header = "// caller_language: cpp\n// caller:\n// \"int main() { \"\n// | \treturn 0;\n// | }\n// |";
    assert_eq!(Snippet::identity(&request), format!("// mlirplay 1\n// checked: true\n{header}\n\n{SOURCE}"));
    assert_eq!(with_header(header).request, request);
}

#[test]
fn the_language_is_the_named_one_or_the_files_or_c() {
    for (lines, language) in [
        ("// caller: int main;", CallerLanguage::C),
        ("// caller: int main; // a.cpp", CallerLanguage::C),
        ("// caller: int main;\n// Caller-Language: C++", CallerLanguage::Cpp),
        ("// caller: @main.cc", CallerLanguage::Cpp),
        ("// caller_language: c\n// caller: @main.cc", CallerLanguage::C),
    ] {
        assert_eq!(with_header(lines).request.caller.unwrap().language, language, "{lines}");
    }
}

#[test]
fn a_line_of_the_caller_is_found_in_the_file() {
    let file = "// mlirplay 1\n// caller: one\n//\n  //|two\n// \"three \"\n// | four\n\ncode";
    let (_, span) = Snippet::parse_with_span(file).unwrap();
    let found = |line| span.caller_position(Position { line, column: 2 }).map(|at| (at.line, at.column));
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(found),
        [None, Some((2, 13)), Some((4, 7)), Some((5, 6)), Some((6, 7)), None]
    );
    assert_eq!(span.file_line(1), 8);
}

#[test]
fn a_line_is_expected_either_in_the_source_or_in_the_caller() {
    let holds = |line: &str, outcome: &Outcome| {
        let expected = with_header(&format!("// expect status: any\n// expect {line}")).expected;
        Snippet { expected, ..Snippet::new(calling(CallerLanguage::C, MAIN)) }.check(outcome).is_empty()
    };
    let (in_caller, mut in_source) = (crashed_in_caller(3), crashed_in_caller(3));
    in_source.diagnostics[0].file = None;
    for line in ["caller line: 3", "caller line: f();", "caller-line on x86_64: 3"] {
        assert!(holds(line, &in_caller) && !holds(line, &in_source), "{line}");
    }
    for line in ["line: 3", "line: }"] {
        assert!(holds(line, &in_source) && !holds(line, &in_caller), "{line}");
    }
}

#[test]
fn blessing_follows_an_error_into_the_caller() {
    let file = Snippet::new(calling(CallerLanguage::C, MAIN)).to_string();
    for old in ["line: 1", "caller line: 1"] {
        let old = with_header(&format!("// expect status: crashed\n// expect {old}"));
        let Blessing { snippet, objections } = old.blessed(&[crashed_in_caller(3)]);
        assert_eq!(objections, Vec::<String>::new());
        let blessed = snippet.write_expectations_into(&file).unwrap();
        assert!(
            blessed.contains("// |\n// expect status: crashed\n// expect caller line: 3\n\n"),
            "{blessed}"
        );
    }
}
