//! Finds `expect` lines that no check would hold a run to.

use std::ptr;

use super::expectation::{KEYS, claims_on, expectation_key};
use super::file::Snippet;
use super::header;
use super::words::words;
use crate::diagnostic::{Diagnostic, Position};

impl Snippet {
    /// An error about the first such line. It is no error of [`Snippet::parse`], since the program still runs.
    pub fn unread_expectation(&self) -> Option<Diagnostic> {
        if let Some(line) = header::lines(&self.request.source).find(|line| holds_expectation(line.text)) {
            let error = Diagnostic::error("an `expect` line stands outside the header, so it is not checked");
            let help = "The header opens the file with the line `// mlirplay 1`, and ends at the first blank \
                        line. If this is only a comment, reword it.";
            return Some(error.at(Position { line: line.number, column: 1 }).with_help(help.to_owned()));
        }
        let checked: Vec<_> =
            self.request.targets.iter().flat_map(|&it| claims_on(it, &self.expected)).collect();
        let idle = self.expected.iter().find(|it| !checked.iter().any(|&claim| ptr::eq(claim, &it.claim)))?;
        let cause = if idle.on.is_empty() {
            "every target has lines of its own"
        } else {
            "`targets` leaves that out"
        };
        Some(Diagnostic::error(format!("`{}` is not checked, since {cause}", idle.key_and_value().0)))
    }
}

/// Prose such as `// Expect a pad value here` is none, and nor is `// expected-error`.
fn holds_expectation(line: &str) -> bool {
    let Some(at) = line.find("//") else { return false };
    let is_in_string = line[..at].matches('"').count() % 2 == 1;
    let comment = line[at..].trim_start_matches('/').trim_start().to_ascii_lowercase();
    let comment = comment.replacen("expect-", "expect ", 1).replacen("expect_", "expect ", 1);
    let (key, has_colon) = comment.split_once(':').map_or((&*comment, false), |(key, _)| (key, true));
    let Some(key) = expectation_key(key).filter(|_| !is_in_string) else { return false };
    let mut key = words(key);
    match (key.next(), key.next()) {
        (_, None) => has_colon,
        (_, Some("on")) | (Some("caller"), Some("line")) if has_colon => true,
        // `expect argument 0: …`, or a value whose colon was forgotten.
        (Some(name), Some(next)) => {
            KEYS.contains(&name) && (!next.starts_with(char::is_alphabetic) || key.next().is_none())
        }
        (None, _) => false,
    }
}
