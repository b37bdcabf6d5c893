//! MLIR's own syntax: `builtin.module(func.func(cse),canonicalize{max-iterations=2})`.

use super::brackets::{outside_brackets, split_options};
use super::error::PipelineError;
use super::pass::{MODULE, Pass};

/// Deeper than any nest of ops that passes run on. Each pass holds a copy of its nesting.
const MAX_DEPTH: usize = 16;

pub fn parse(text: &str) -> Result<Vec<Pass>, PipelineError> {
    let mut passes = Vec::new();
    let mut nesting: Vec<String> = Vec::new();
    let mut rest = text.trim().trim_matches(['"', '\'']);
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || matches!(letter, ',' | '\\'));
        if rest.is_empty() {
            return if nesting.is_empty() { Ok(passes) } else { Err(PipelineError::Unclosed('(')) };
        }
        if let Some(after) = rest.strip_prefix(')') {
            nesting.pop().ok_or_else(|| unexpected(rest))?;
            rest = after;
            continue;
        }
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()));
        if name.is_empty() || nesting.len() > MAX_DEPTH {
            return Err(unexpected(rest));
        }
        rest = after.trim_start();
        if let Some(after) = rest.strip_prefix('(') {
            nesting.push(name.to_owned());
            rest = after;
            continue;
        }
        let mut options = "";
        if rest.starts_with('{') {
            let end = outside_brackets(rest).find(|&at| at > 0).ok_or(PipelineError::Unclosed('{'))?;
            (options, rest) = (&rest[1..end], &rest[end + 1..]);
        }
        let skipped = usize::from(nesting.first().is_some_and(|op| op == MODULE || op == "any"));
        passes.push(Pass {
            name: name.to_owned(),
            options: split_options(options).join(" "),
            nesting: (!nesting.is_empty()).then(|| nesting[skipped..].to_vec()),
        });
    }
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.')
}

pub fn unexpected(text: &str) -> PipelineError {
    PipelineError::Unexpected(text.split_whitespace().next().unwrap_or_default().chars().take(60).collect())
}
