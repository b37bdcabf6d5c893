//! Every lesson's snippets do what its text says, and its exercise fails as given and passes with its solution.

use std::fs;
use std::path::{Path, PathBuf};

use mlirplay_model::snippet::{Outcome, Snippet};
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
        exercise.request.source = fs::read_to_string(&solution).unwrap();
        found.extend(faults(&solution, &exercise, &server).await);
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
