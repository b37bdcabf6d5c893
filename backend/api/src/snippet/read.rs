//! Gives the header's keys their meaning.

use std::collections::HashSet;

use super::expectation::expectation_key;
use super::file::Snippet;
use super::header::{self, Field, HeaderSpan, SnippetError, without_bom};
use super::words::{targets, unknown, words};
use super::{Expectation, caller};
use crate::caller::CallerSource;
use crate::options::Options;
use crate::request::RunRequest;
use crate::view::View;

/// The header's keys, besides those of the options.
const KEYS: [&str; 10] = [
    "title",
    "description",
    "entry",
    "arg",
    "caller",
    "caller_language",
    "targets",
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
        let Some(mut header) = header::read(file)? else {
            return Ok((Self::new(RunRequest::new(file)), HeaderSpan::default()));
        };
        let source = [&file[..header.bytes.start], &file[header.source_from..]].concat();
        let mut snippet = Self::new(RunRequest::new(source));
        let (mut seen, mut language) = (HashSet::new(), None);
        for Field { key, value, line, starts, .. } in header.entries {
            let key = key.replace('-', "_");
            let outcome = if let Some(key) = expectation_key(&key) {
                Expectation::parse(key, value).map(|expectation| snippet.expected.push(expectation))
            } else if key != "arg" && !seen.insert(key.clone()) {
                Err(format!("`{key}` is given twice"))
            } else if key == "caller_language" {
                caller::language(&value).map(|named| language = Some((named, line)))
            } else {
                if key == "caller" {
                    header.span.caller = starts;
                }
                snippet.set(&key, value)
            };
            outcome.map_err(|message| SnippetError { line, message })?;
        }
        if let Some((language, line)) = language {
            let alone = || SnippetError { line, message: "`caller_language` needs a `caller`".to_owned() };
            snippet.request.caller.as_mut().ok_or_else(alone)?.language = language;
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
            "caller" => request.caller = Some(CallerSource::from_header(value)),
            "targets" => request.targets = targets(&value)?,
            "views" => {
                let view = |name: &str| name.parse().map_err(|_| unknown("view", name, View::NAMES));
                request.views = words(&value).map(view).collect::<Result<_, _>>()?;
            }
            "tolerance" => match value.parse() {
                Ok(tolerance) if (0.0..1.0).contains(&tolerance) => self.tolerance = Some(tolerance),
                _ => {
                    return Err(format!(
                        "`tolerance` is `{value}`; it must be from 0 to below 1, as 1e-5 is"
                    ));
                }
            },
            _ => match Options::DECLARATIONS.iter().find(|option| option.name == key) {
                Some(option) => (option.set)(&mut request.options, &value)?,
                None => {
                    let options = Options::DECLARATIONS.iter().map(|option| option.name);
                    return Err(unknown("key", key, &KEYS.into_iter().chain(options).collect::<Vec<_>>()));
                }
            },
        }
        request.validate().map_err(|malformed| malformed.to_string())
    }
}
