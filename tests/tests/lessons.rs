//! Every lesson's snippets do what its text says, and its exercise fails as given and passes with its solution.

use std::fs;
use std::path::{Path, PathBuf};

use mlirplay_api::exercise::{CHECKER, forbidden_change};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Claim, Expectation, Outcome, Snippet};
use mlirplay_tests::{Server, read_snippet, root};

const EXERCISE: &str = "exercise.mlir";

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
    entries(lesson)
        .into_iter()
        .filter(|file| file.extension().unwrap() == "mlir" && !file.ends_with("solution.mlir"))
}

/// The text that an answer changes.
fn answered(request: &mut RunRequest) -> &mut String {
    request.caller.as_mut().map_or(&mut request.source, |caller| &mut caller.source)
}

/// The lesson's exercise with its solution, in which each first text of `changes` gives way to the second.
fn solved(lesson: &Path, changes: &[(&str, &str)]) -> Snippet {
    let given = snippet(&lesson.join(EXERCISE));
    let name = if given.request.caller.is_some() { "solution.c" } else { "solution.mlir" };
    let mut answer = fs::read_to_string(lesson.join(name)).unwrap();
    for (right, wrong) in changes {
        assert!(answer.contains(right), "{} has no {right}", lesson.display());
        answer = answer.replacen(right, wrong, 1);
    }
    assert!(answer.contains(CHECKER), "{} has no checker", lesson.display());
    let mut solved = given.clone();
    *answered(&mut solved.request) = answer;
    assert_eq!(forbidden_change(&given.request, &solved.request), None, "{solved}");
    solved
}

fn snippet(file: &Path) -> Snippet {
    let snippet = read_snippet(file);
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
        let given = lesson.join(EXERCISE);
        if faults(&given, &snippet(&given), &server).await.is_empty() {
            found.push(format!("{} passes as given", given.display()));
        }
        found.extend(faults(&lesson, &solved(&lesson, &[]), &server).await);
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// Answers that miss the point: a lesson, and pieces of its solution with what takes their place.
const MISSES: &[(&str, &[(&str, &str)])] = &[
    ("01-scalars", &[("llvm.zeroext", "llvm.signext")]),
    ("02-descriptor", &[("{1, rows}", "{1, 2}")]),
    (
        "02-descriptor",
        &[("  return (Matrix)", "data = __builtin_memcpy(malloc(24), data, 24);\nreturn (Matrix)")],
    ),
    ("03-allocated-and-aligned", &[("v.offset", "1")]),
    ("03-allocated-and-aligned", &[("v.aligned", "v.allocated")]),
    ("04-views", &[("(m.sizes[0] - 1) * m.strides[0]", "8"), ("(m.sizes[1] - 1) * m.strides[1]", "3")]),
    ("04-views", &[(" * m.strides[1]", "")]),
    (
        "04-views",
        &[("  return view", "view.aligned = __builtin_memcpy(malloc(48), m.aligned, 48);\nreturn view")],
    ),
    ("05-wrappers", &[("  packed(slots);", "result = m.aligned[i];")]),
    (
        "06-several-results",
        &[("  _mlir_ciface_powers", "r.cube.aligned = cube;\n_mlir_ciface_powers"), ("memcpy(cube", "// ")],
    ),
    (
        "06-several-results",
        &[(
            "_mlir_ciface_powers(&r, &x);",
            "square[0] = 4, square[1] = 25, cube[0] = 8, cube[1] = 125;\nreturn;",
        )],
    ),
    ("07-ownership", &[("free(r.e.allocated);", "")]),
    ("07-ownership", &[("r.e.allocated", "NULL")]),
    ("07-ownership", &[("r.e.allocated", "r.e.aligned")]),
    ("07-ownership", &[("r.e.allocated", "r.a.allocated")]),
    ("07-ownership", &[("r.e.allocated", "r.c.allocated")]),
    ("07-ownership", &[("r.e.allocated", "r.d.allocated")]),
    ("08-unranked-and-bare", &[(" + v.offset", "")]),
    ("08-unranked-and-bare", &[("v.aligned +", "v.allocated +")]),
    (
        "08-unranked-and-bare",
        &[(
            "return sum(v.aligned + v.offset);",
            "int *p = v.aligned + v.offset;\nreturn p[0] + p[1] + p[2] + p[3];",
        )],
    ),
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
        let answer = solved(&folder, changes);
        let found = faults(&folder, &answer, &server).await.join("\n");
        assert!(!found.is_empty() && !found.contains("compile_error"), "{answer}\n{found}");
    }
}

/// The lessons that invite the reader to turn the checks on: the caller's line that is then blamed, and some words.
const EXPLAINED: &[(&str, &str, &str)] = &[
    ("03-allocated-and-aligned", "r.allocated[i]", "aligned"),
    ("04-views", "x = _mlir_ciface_trusting", "offset"),
    ("05-wrappers", "= _mlir_ciface_pick", "offset"),
    ("06-several-results", "void _mlir_ciface_divide", "struct"),
    ("07-ownership", "free(r.allocated)", "global"),
    ("08-unranked-and-bare", "intptr_t _mlir_ciface_rank_of", "rank"),
];

#[tokio::test]
async fn the_checks_explain_each_mistake_in_c_that_runs_without_them() {
    let (server, mut found) = (patient_server().await, Vec::new());
    for lesson in lessons() {
        let file = lesson.join("mistake.mlir");
        let mut mistake = snippet(&file);
        if mistake.request.caller.is_none() || mistake.request.options.checked {
            continue;
        }
        let &(_, line, words) = EXPLAINED.iter().find(|(name, ..)| lesson.ends_with(name)).unwrap();
        let claims =
            [Claim::Status(None), Claim::CallerLine(line.to_owned()), Claim::Mentions(words.to_owned())];
        mistake.expected = claims.map(|claim| Expectation { on: Vec::new(), claim }).to_vec();
        mistake.request.options.checked = true;
        found.extend(faults(&file, &mistake, &server).await);
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
