//! Gives the header's keys their meaning.

use std::collections::HashSet;
use std::str::FromStr;

use super::header::{self, Entry, HeaderSpan, SnippetError};
use super::{Expectation, Snippet};
use crate::request::{RunRequest, View};
use crate::spelling::nearest;
use crate::target::Target;

const KEYS: [&str; 15] = [
    "title",
    "description",
    "entry",
    "arg",
    "targets",
    "pipeline",
    "finish",
    "opt_level",
    "vlen",
    "checked",
    "bare_pointers",
    "repeat",
    "views",
    "tolerance",
    "expect",
];

impl Snippet {
    /// Reads a snippet file. One without a header is a request with every default.
    pub fn parse(file: &str) -> Result<Self, SnippetError> {
        Self::parse_with_span(file).map(|(snippet, _)| snippet)
    }

    /// Also says where the header stood, for showing diagnostics on the lines of the file.
    pub fn parse_with_span(file: &str) -> Result<(Self, HeaderSpan), SnippetError> {
        let file = without_bom(file);
        let Some(header) = header::read(file)? else {
            return Ok((Self::new(RunRequest::new(file)), HeaderSpan::default()));
        };
        let source = [&file[..header.bytes.start], &file[header.source_from..]].concat();
        let mut snippet = Self::new(RunRequest::new(source));
        let mut seen = HashSet::new();
        for Entry { key, value, line, .. } in header.entries {
            let key = key.replace('-', "_");
            let outcome = if let Some(key) = expectation_key(&key) {
                Expectation::parse(key, value).map(|expectation| snippet.expected.push(expectation))
            } else if key == "arg" || seen.insert(key.clone()) {
                snippet.set(&key, value)
            } else {
                Err(format!("`{key}` is given twice"))
            };
            outcome.map_err(|message| SnippetError { line, message })?;
        }
        Ok((snippet, header.span))
    }

    fn set(&mut self, key: &str, value: String) -> Result<(), String> {
        let request = &mut self.request;
        match key {
            "title" => self.title = Some(value),
            "description" => self.description = Some(value),
            "entry" => request.entry = Some(value),
            "arg" => request.args.get_or_insert_default().push(value),
            "args" if value.eq_ignore_ascii_case("none") && request.args.is_none() => {
                request.args = Some(Vec::new());
            }
            "args" => return Err("write one `arg:` line for each argument".to_owned()),
            "targets" => request.targets = targets(&value)?,
            "pipeline" => request.pipeline = Some(value),
            "finish" => request.finish = switch(key, &value)?,
            "opt_level" => request.opt_level = number(key, &value)?,
            "vlen" => request.vlen = number(key, &value)?,
            "checked" => request.checked = switch(key, &value)?,
            "bare_pointers" => request.bare_pointers = switch(key, &value)?,
            "repeat" => request.repeat = number(key, &value)?,
            "views" => request.views = words(&value).map(View::from_str).collect::<Result<_, _>>()?,
            "tolerance" => match value.parse() {
                Ok(tolerance) if (0.0..1.0).contains(&tolerance) => self.tolerance = Some(tolerance),
                _ => {
                    return Err(format!(
                        "`tolerance` is `{value}`; it must be from 0 to below 1, as 1e-5 is"
                    ));
                }
            },
            _ => return Err(unknown("key", key, &KEYS)),
        }
        request.validate().map_err(|malformed| malformed.to_string())
    }
}

pub(super) fn without_bom(file: &str) -> &str {
    file.strip_prefix('\u{feff}').unwrap_or(file)
}

/// What follows `expect` in a key.
pub(super) fn expectation_key(key: &str) -> Option<&str> {
    key.strip_prefix("expect").filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

pub(super) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

pub(super) fn targets(list: &str) -> Result<Vec<Target>, String> {
    if list.eq_ignore_ascii_case("all") {
        return Ok(Target::ALL.to_vec());
    }
    let targets = words(list).map(|name| Target::from_str(&name.replace('-', "_")));
    match targets.collect::<Result<Vec<_>, _>>() {
        Ok(targets) if targets.is_empty() => Err("no target is named".to_owned()),
        parsed => parsed.map_err(|unknown| unknown.to_string()),
    }
}

fn switch(key: &str, value: &str) -> Result<bool, String> {
    value.to_lowercase().parse().map_err(|_| format!("`{key}` is `{value}`; it must be true or false"))
}

fn number<T: FromStr>(key: &str, value: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("`{key}` cannot be `{value}`"))
}

pub(super) fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(meant) => format!("unknown {kind} `{name}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{name}`; expected one of: {}", known.join(", ")),
    }
}
