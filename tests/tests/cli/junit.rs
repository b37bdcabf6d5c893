//! `mlirplay check --junit`, read back by a parser that refuses what is not well-formed.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use mlirplay_tests::mlirplay;
use mlirplay_tests::programs::{ADD, ENDLESS, MISTYPED};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use roxmltree::{Document, Node};

use crate::Desk;

fn addition(sum: u32) -> String {
    format!("// mlirplay 1\n// arg: 1\n// arg: 2\n// expect result: {sum}\n{ADD}")
}

fn totals<'a>(report: &'a Document) -> [&'a str; 3] {
    let suite = report.descendants().find(|it| it.has_tag_name("testsuite")).unwrap();
    ["tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap())
}

/// The name of each case, and the element that says how it ended.
fn cases<'a>(report: &'a Document) -> Vec<(&'a str, Node<'a, 'a>)> {
    let cases = report.descendants().filter(|it| it.has_tag_name("testcase"));
    cases.map(|case| (case.attribute("name").unwrap(), case.first_element_child().unwrap())).collect()
}

#[test]
fn each_file_is_a_test_that_passes_fails_or_cannot_be_checked() {
    let desk =
        Desk::with(&[("right.mlir", &addition(3)), ("wrong.mlir", &addition(4)), ("bad.mlir", MISTYPED)]);
    desk.run(&["check", "--junit", "out/report.xml", "right.mlir", "wrong.mlir", "bad.mlir", "missing.mlir"])
        .ends(2, &["1 passed, 3 failed"]);
    let text = desk.read("out/report.xml");
    let report = Document::parse(&text).unwrap();
    assert_eq!(totals(&report), ["4", "2", "1"]);
    let cases = cases(&report);
    let endings: Vec<_> = cases.iter().map(|(name, ending)| (*name, ending.tag_name().name())).collect();
    let expected = [
        ("right.mlir", "system-out"),
        ("wrong.mlir", "failure"),
        ("bad.mlir", "failure"),
        ("missing.mlir", "error"),
    ];
    assert_eq!(endings, expected);
    assert_eq!(cases[1].1.attribute("message"), Some("on x86_64: result 0: expected 4, got 3"));
    assert!(
        cases[2].1.text().unwrap().contains("2 |   %sum = arith.addi") && !text.contains("[0m"),
        "{text}"
    );
}

#[test]
fn names_and_sources_stay_text() {
    let name = "<a b=\"c\">&\u{1}.mlir";
    let desk = Desk::with(&[(name, "wrong.op // ]]></failure> &amp; \u{1b}[31m \u{ffff} é\n")]);
    desk.run(&["check", "--junit=report.xml", name]).ends(1, &[]);
    let text = desk.read("report.xml");
    let report = Document::parse(&text).unwrap();
    let [(name, failure)] = cases(&report)[..] else { panic!("{text}") };
    assert_eq!(name, "<a b=\"c\">&\\u{1}.mlir");
    assert!(failure.text().unwrap().contains("]]></failure> &amp;"), "{text}");
}

#[test]
fn a_check_that_cannot_start_replaces_the_last_report_with_its_cause() {
    let desk = Desk::with(&[("report.xml", "<testsuites tests=\"9\"/>")]);
    desk.run(&["check", "--junit", "report.xml", "."]).ends(2, &["holds no .mlir file"]);
    let text = desk.read("report.xml");
    let report = Document::parse(&text).unwrap();
    assert_eq!(totals(&report), ["1", "0", "1"]);
    assert_eq!(cases(&report)[0].1.text(), Some(". holds no .mlir file"));
}

#[test]
fn a_check_that_is_stopped_reports_what_it_has_found() {
    let desk = Desk::with(&[("bad.mlir", MISTYPED), ("endless.mlir", ENDLESS)]);
    let mut check = mlirplay();
    check.args(["check", "--junit=report.xml", "--run-timeout=1h", "."]).current_dir(&desk.0);
    let mut check = check.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut said = BufReader::new(check.stdout.take().unwrap()).lines();
    assert_eq!(said.next().unwrap().unwrap(), "FAILED  ./bad.mlir");
    kill(Pid::from_raw(check.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(check.wait().unwrap().code(), Some(1));
    assert_eq!(totals(&Document::parse(&desk.read("report.xml")).unwrap()), ["2", "1", "1"]);
}

#[test]
fn a_broken_link_in_a_folder_is_an_error() {
    let desk = Desk::with(&[("right.mlir", &addition(3))]);
    for link in ["broken.mlir", ".#right.mlir"] {
        symlink("gone.mlir", desk.path(link)).unwrap();
    }
    desk.run(&["check", "--junit=report.xml", "."]).ends(2, &["cannot read ./broken.mlir"]);
    assert_eq!(totals(&Document::parse(&desk.read("report.xml")).unwrap()), ["2", "0", "1"]);
}

#[test]
fn the_report_overwrites_no_source_and_must_be_writable() {
    let desk = Desk::with(&[("a.MLIR", ADD), ("b.mlir", ADD)]);
    desk.run(&["check", "--junit", "a.MLIR", "b.mlir"]).ends(2, &["would overwrite a.MLIR"]);
    assert_eq!(desk.read("a.MLIR"), ADD);
    for _ in 0..2 {
        desk.run(&["check", "--junit", "report", "b.mlir"]).ends(0, &[]);
    }
    desk.run(&["check", "--junit", "b.mlir/report.xml", "b.mlir"])
        .ends(2, &["cannot write b.mlir/report.xml"]);
}
