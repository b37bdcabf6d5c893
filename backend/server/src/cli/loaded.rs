//! A snippet that the command line was given, and where it came from.

use std::path::PathBuf;

use mlirplay_api::diagnostic::Position;
use mlirplay_api::snippet::{HeaderSpan, Recording, Snippet};

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub snippet: Snippet,
    pub header: HeaderSpan,
    /// Only a link has one.
    pub recorded: Option<Recording>,
    /// Where the files lie that its header names. Only a snippet on disk has one.
    pub folder: Option<PathBuf>,
    /// The caller that runs, unless the snippet holds its text.
    pub caller_file: Option<CallerFile>,
}

pub struct CallerFile {
    pub name: String,
    pub text: String,
}

/// A place as the user's editor counts it.
pub struct Located<'a> {
    pub file: String,
    pub at: Position,
    /// The line of the source or the caller, without what a header puts in front.
    pub text: Option<&'a str>,
}

impl Input {
    pub fn locate_in_source(&self, at: Position) -> Located<'_> {
        let text = line_of(&self.snippet.request.source, at);
        Located { file: self.name.clone(), at: Position { line: self.header.file_line(at.line), ..at }, text }
    }

    pub fn locate_in_caller(&self, at: Position) -> Located<'_> {
        let text = line_of(self.caller_text(), at);
        match (&self.caller_file, self.header.caller_position(at)) {
            (Some(file), _) => Located { file: file.name.clone(), at, text },
            (None, Some(at)) => Located { file: self.name.clone(), at, text },
            (None, None) => Located { file: format!("{} (caller)", self.name), at, text },
        }
    }

    pub fn caller_text(&self) -> &str {
        let in_header = self.snippet.request.caller.as_ref().map(|caller| &caller.source);
        self.caller_file.as_ref().map(|file| &file.text).or(in_header).map_or("", String::as_str)
    }
}

fn line_of(text: &str, at: Position) -> Option<&str> {
    text.lines().nth((at.line as usize).wrapping_sub(1))
}
