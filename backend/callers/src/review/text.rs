//! The caller as text: its positions, its names, and edits to it.

use std::collections::HashSet;
use std::ops::Range;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::diagnostic::{Edit, Fix, FixedField, Position};
use mlirplay_protocol::caller::export_directive;
use mlirplay_values::prototype::{Symbol, is_identifier};

pub struct CallerText<'a> {
    pub text: &'a str,
    pub language: CallerLanguage,
    line_starts: Vec<usize>,
    words: HashSet<&'a str>,
    /// Columns then need no counting, which on one long line would be slow.
    is_ascii: bool,
}

impl<'a> CallerText<'a> {
    pub fn new(caller: &'a CallerSource) -> Self {
        let text = caller.source.as_str();
        // Clang also ends a line at a lone `\r`.
        let ends = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect();
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').collect();
        Self { text, language: caller.language, line_starts, words, is_ascii: text.is_ascii() }
    }

    /// Whether it may name the function or its wrapper. This is known before clang has finished.
    pub fn mentions(&self, function: &str) -> bool {
        if is_identifier(function) {
            self.has_word(function) || self.has_word(&Symbol::Wrapper.name(function))
        } else {
            self.text.contains(function)
        }
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether it has the directive of a generated caller for that function.
    pub fn exports(&self, function: &str) -> bool {
        self.has_word("mlirplay") && {
            let directive = export_directive(function);
            self.text.split(['\n', '\r']).any(|line| line.trim().trim_start_matches('\u{feff}') == directive)
        }
    }

    pub fn position(&self, offset: impl Into<Option<usize>>) -> Option<Position> {
        let offset = self.text.floor_char_boundary(offset.into()?);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = self.text[self.line_starts[line - 1]..offset].trim_start_matches('\u{feff}');
        let column = if self.is_ascii { before.len() } else { before.chars().count() };
        Some(Position { line: line as u32, column: column as u32 + 1 })
    }

    /// Of a line and a byte in it, as debug information has them.
    pub fn position_in_line(&self, line: u32, byte: u32) -> Option<Position> {
        let start = *self.line_starts.get((line as usize).checked_sub(1)?)?;
        self.position(start + byte.saturating_sub(1) as usize).filter(|found| found.line == line)
    }

    pub fn slice(&self, range: &Option<Range<usize>>) -> Option<&'a str> {
        self.text.get(range.clone()?)
    }

    /// Those bytes, as they are once the edits within them are made.
    pub fn edited(&self, range: &Range<usize>, edits: &[Edit]) -> Option<String> {
        let inside = edits
            .iter()
            .filter(|edit| range.start <= edit.start && edit.start < edit.end && edit.end <= range.end);
        let moved =
            inside.map(|edit| replace(&(edit.start - range.start..edit.end - range.start), &*edit.text));
        Fix { title: String::new(), field: FixedField::Caller, edits: moved.collect() }
            .apply(self.text.get(range.clone())?)
    }

    /// `None` if there is no edit, or two of them overlap.
    pub fn fix(&self, title: &str, mut edits: Vec<Edit>) -> Option<Fix> {
        if self.text.contains("\r\n") {
            edits
                .iter_mut()
                .for_each(|edit| edit.text = edit.text.replace("\r\n", "\n").replace('\n', "\r\n"));
        }
        edits.sort_by_key(|edit| (edit.start, edit.end));
        edits.dedup();
        let fix = Fix { title: title.to_owned(), field: FixedField::Caller, edits };
        (!fix.edits.is_empty() && fix.apply(self.text).is_some()).then_some(fix)
    }
}

pub fn replace(range: &Range<usize>, text: impl Into<String>) -> Edit {
    Edit { start: range.start, end: range.end, text: text.into() }
}

/// The body of a struct, which is given on one line, with a line for each of its declarations.
pub fn on_lines(body: &str) -> String {
    body.replace("{ ", "{\n  ").replace("; }", ";\n}").replace("; ", ";\n  ")
}

pub fn insert(at: usize, text: impl Into<String>) -> Edit {
    replace(&(at..at), text)
}
