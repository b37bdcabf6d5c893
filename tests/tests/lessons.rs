//! Every lesson's snippets do what its text says, and its exercise fails as given and passes with its solution.

use std::fs;
use std::path::{Path, PathBuf};

use mlirplay_api::exercise::{CHECKER, keeps_checker};
use mlirplay_api::snippet::{Outcome, Snippet};
use mlirplay_tests::{Server, root};

const EXERCISE: &str = "exercise.mlir";
const SOLUTION: &str = "solution.mlir";

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths
}

fn lessons() -> Vec<PathBuf> {
    entries(&root().join("www/lessons"))
}

fn snippet_files(lesson: &Path) -> impl Iterator<Item = PathBuf> {
    entries(lesson).into_iter().filter(|file| !file.ends_with("lesson.md") && !file.ends_with(SOLUTION))
}

fn snippet(file: &Path) -> Snippet {
    let snippet = Snippet::parse(&fs::read_to_string(file).unwrap());
    let snippet = snippet.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    assert!(!snippet.expected.is_empty(), "{} expects nothing", file.display());
    snippet
}

async fn faults(file: &Path, snippet: &Snippet, server: &Server) -> Vec<String> {
    let outcomes = Outcome::collect(&server.run(&snippet.request).await);
    assert_eq!(outcomes.len(), snippet.request.targets.len(), "{}: a target did not finish", file.display());
    let of_target = |outcome: &Outcome| {
        let differences: Vec<_> = snippet.check(outcome).iter().map(ToString::to_string).collect();
        let said = outcome.error().map_or("", |error| &error.message);
        let place = format!("{} on {}", file.display(), outcome.target);
        (!differences.is_empty()).then(|| format!("{place}: {} {said}", differences.join("\n")))
    };
    outcomes.iter().filter_map(of_target).collect()
}

async fn patient_server() -> Server {
    Server::with_flags(&["--compile-timeout", "100s"]).await
}

#[test]
fn each_lesson_has_a_mistake_and_an_exercise_and_offers_all_its_snippets() {
    for lesson in lessons() {
        let text = fs::read_to_string(lesson.join("lesson.md")).unwrap();
        let files = snippet_files(&lesson).map(|file| file.file_name().unwrap().display().to_string());
        for name in files.chain(["mistake.mlir", EXERCISE].map(str::to_owned)) {
            assert!(text.contains(&format!("]({name})\n")), "{} does not offer {name}", lesson.display());
        }
    }
}

#[tokio::test]
async fn snippets_meet_their_expectations() {
    let (server, mut found) = (patient_server().await, Vec::new());
    for file in lessons().iter().flat_map(|lesson| snippet_files(lesson)).filter(|it| !it.ends_with(EXERCISE))
    {
        found.extend(faults(&file, &snippet(&file), &server).await);
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[tokio::test]
async fn exercises_fail_as_given_and_pass_with_their_solutions() {
    let (server, mut found) = (patient_server().await, Vec::new());
    for lesson in lessons() {
        let (given, solution) = (lesson.join(EXERCISE), lesson.join(SOLUTION));
        let mut exercise = snippet(&given);
        if faults(&given, &exercise, &server).await.is_empty() {
            found.push(format!("{} passes as given", given.display()));
        }
        let solved = fs::read_to_string(&solution).unwrap();
        assert!(exercise.request.source.contains(CHECKER), "{} has no checker", given.display());
        assert!(keeps_checker(&exercise.request.source, &solved), "{} changes it", solution.display());
        exercise.request.source = solved;
        found.extend(faults(&solution, &exercise, &server).await);
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// Answers that miss the point: a lesson, and pieces of its solution with what takes their place.
const MISSES: &[(&str, &[(&str, &str)])] = &[
    ("01-scalars", &[("llvm.zeroext", "llvm.signext")]),
    (
        "02-descriptor",
        &[
            (
                "%c1 = arith.constant 1 : index",
                "%c1 = arith.constant 1 : index\n%two = arith.constant 2 : index",
            ),
            ("[%c1, %rows]", "[%c1, %two]"),
        ],
    ),
    (
        "02-descriptor",
        &[
            ("reinterpret_cast %data", "reinterpret_cast %copy"),
            (
                "  %m =",
                "%size = arith.muli %rows, %columns : index
        %copy = memref.alloc(%size) : memref<?xi32>
        memref.copy %data, %copy : memref<?xi32> to memref<?xi32>
        %m =",
            ),
        ],
    ),
    ("03-allocated-and-aligned", &[("llvm.extractvalue %d[2] : !descriptor", "arith.constant 1 : i64")]),
    (
        "03-allocated-and-aligned",
        &[("%d[1]", "%d[0]"), ("llvm.extractvalue %d[2] : !descriptor", "arith.constant 5 : i64")],
    ),
    (
        "04-views",
        &[("arith.subi %rows, %c1", "arith.constant 2"), ("arith.subi %columns, %c1", "arith.constant 3")],
    ),
    (
        "04-views",
        &[
            ("subview %m", "subview %copy"),
            (
                "  %view =",
                "%copy = memref.alloc(%rows, %columns) : memref<?x?xi32>
        memref.copy %m, %copy : memref<?x?xi32> to memref<?x?xi32>
        %view =",
            ),
        ],
    ),
    (
        "05-wrappers",
        &[
            ("call @packed(%pointer, %index, %result) : (!ptr, !ptr, !ptr) -> ()", ""),
            ("llvm.load %result : !ptr -> i64", "call @wrapper(%descriptor, %i) : (!ptr, i64) -> i64"),
        ],
    ),
    (
        "06-several-results",
        &[
            ("call @wrapper(%results, %argument) : (!ptr, !ptr) -> ()", ""),
            ("llvm.extractvalue %both[0] : !results", "affine.load %m[1] : memref<2xi64>"),
            ("llvm.extractvalue %both[1] : !results", "affine.load %m[0] : memref<2xi64>"),
        ],
    ),
    (
        "07-ownership",
        &[
            ("func.func @doubled", "memref.global @kept : !three = dense<0>\nfunc.func @doubled"),
            ("memref.alloc()", "memref.get_global @kept"),
        ],
    ),
    ("07-ownership", &[("memref.alloc()", "memref.alloca()")]),
    ("07-ownership", &[("  return %fresh", "memref.dealloc %fresh : !three\nreturn %fresh")]),
    ("08-unranked-and-bare", &[("0 to %count", "0 to 5")]),
    (
        "09-addresses",
        &[
            ("arith.addi %offset, %steps", "arith.addi %c1, %steps"),
            ("  %c4 =", "%c1 = arith.constant 1 : index\n%c4 ="),
        ],
    ),
    ("09-addresses", &[("arith.muli %i, %stride", "arith.addi %i, %i")]),
    (
        "10-indirect-calls",
        &[("llvm.call %f(%a, %b) : !llvm.ptr, (f64, f64) -> f64", "arith.constant 5.0 : f64")],
    ),
    ("11-one-to-many", &[("\"arith.muli\"", "\"arith.shli\"")]),
    ("12-finding-the-cause", &[("%scaled, %v", "%scaled, %scaled")]),
];

#[tokio::test]
async fn answers_that_compile_but_miss_the_point_fail() {
    let server = patient_server().await;
    for (lesson, changes) in MISSES {
        let folder = root().join("www/lessons").join(lesson);
        let mut exercise = snippet(&folder.join(EXERCISE));
        let mut answer = fs::read_to_string(folder.join(SOLUTION)).unwrap();
        for (right, wrong) in *changes {
            assert!(answer.contains(right), "{lesson} has no {right}");
            answer = answer.replacen(right, wrong, 1);
        }
        assert!(keeps_checker(&exercise.request.source, &answer), "{answer}");
        exercise.request.source = answer;
        let found = faults(&folder, &exercise, &server).await.join("\n");
        assert!(
            !found.is_empty() && !found.contains("compile_error"),
            "{}\n{found}",
            exercise.request.source
        );
    }
}

#[test]
fn an_answer_may_indent_the_checker_but_not_change_or_drop_it() {
    let given = format!("start\n{CHECKER}\n\ncall\n  check\n");
    assert!(keeps_checker(&given, &format!("answer\r\n  {CHECKER}\r\ncall\r\ncheck\r\n\r\n")));
    for rest in ["call\n", "call\n// check\n", "call\ncheck\nmore\n", "more\ncall\ncheck\n"] {
        assert!(!keeps_checker(&given, &format!("answer\n{CHECKER}\n{rest}")), "{rest}");
    }
    assert!(!keeps_checker(&given, "call\ncheck\n"));
}
