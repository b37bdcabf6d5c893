//! The snippets of `www/examples`, which are part of the page so that it opens without another request.

use mlirplay_api::snippet::Snippet;

/// Each `NN-slug.mlir` as its slug and its text, in the order of their numbers.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
const OPENING: &str = "softmax";

/// Each example with its slug. The tests run every file, so none fails to parse.
pub fn all() -> impl Iterator<Item = (&'static str, Snippet)> {
    FILES.iter().filter_map(|&(slug, file)| Some((slug, Snippet::parse(file).ok()?)))
}

pub fn named(slug: &str) -> Option<Snippet> {
    all().find_map(|(name, snippet)| (name == slug).then_some(snippet))
}

/// What a first visit shows.
pub fn opening() -> Snippet {
    named(OPENING).expect("the opening example is in www/examples")
}
