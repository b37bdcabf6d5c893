//! The header's syntax: comment lines of keys and values, whatever they mean.

use std::fmt;
use std::ops::Range;

use crate::diagnostic::Position;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} of the snippet's header: {message}")]
pub struct SnippetError {
    /// Of the file, from 1.
    pub line: u32,
    pub message: String,
}

/// The lines of a file that are header, and so no part of the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeaderSpan {
    lines_above: u32,
    lines: u32,
    /// Where each line of the caller starts.
    pub(super) caller: Vec<Position>,
}

impl HeaderSpan {
    /// The line of the file that holds a line of the source.
    pub fn file_line(&self, source_line: u32) -> u32 {
        if source_line <= self.lines_above { source_line } else { source_line.saturating_add(self.lines) }
    }

    /// The place in the file of a place in the caller.
    pub fn caller_position(&self, at: Position) -> Option<Position> {
        let start = self.caller.get(at.line.checked_sub(1)? as usize)?;
        Some(Position { line: start.line, column: start.column.saturating_add(at.column.saturating_sub(1)) })
    }
}

pub(super) struct Header {
    pub entries: Vec<Field>,
    pub span: HeaderSpan,
    /// From the version line to the last entry.
    pub bytes: Range<usize>,
    /// Where the source goes on, past the blank line that ends the header.
    pub source_from: usize,
}

pub(super) struct Field {
    /// In lower case.
    pub key: String,
    pub value: String,
    pub line: u32,
    /// Where each line of the value starts.
    pub starts: Vec<Position>,
    /// With its continuation lines and line ends.
    pub bytes: Range<usize>,
}

pub(super) struct Line<'a> {
    pub number: u32,
    /// Without the space around it.
    pub text: &'a str,
    bytes: Range<usize>,
}

impl Line<'_> {
    /// Where `rest`, which ends the line's text, starts.
    fn position_of(&self, rest: &str, file: &str) -> Position {
        let whole = file[self.bytes.clone()].trim_end();
        Position { line: self.number, column: whole[..whole.len() - rest.len()].chars().count() as u32 + 1 }
    }
}

/// Ends lines where MLIR ends comments: at `\n`, `\r` or both.
pub(super) fn lines(file: &str) -> impl Iterator<Item = Line<'_>> {
    let mut start = 0;
    (1..).map_while(move |number| {
        let rest = Some(&file[start..]).filter(|rest| !rest.is_empty())?;
        let length = match rest.find(['\n', '\r']) {
            Some(end) if rest[end..].starts_with("\r\n") => end + 2,
            Some(end) => end + 1,
            None => rest.len(),
        };
        let bytes = start..start + length;
        start = bytes.end;
        Some(Line { number, text: rest[..length].trim(), bytes })
    })
}

fn comment(line: &str) -> Option<&str> {
    line.strip_prefix("//").map(str::trim_start)
}

/// The digits of a `// mlirplay 1` line.
fn version(line: &str) -> Option<&str> {
    let (name, version) = comment(line)?.split_once([' ', '\t', '\u{a0}', ':'])?;
    let digits = version.trim_start().trim_start_matches(['v', 'V']);
    let numeric = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (name.eq_ignore_ascii_case("mlirplay") && numeric).then_some(digits)
}

/// Finds the header among the comments that open the file, so a licence or a `RUN:` line may stand above it.
pub(super) fn read(file: &str) -> Result<Option<Header>, SnippetError> {
    let mut lines = lines(file).take_while(|line| line.text.is_empty() || comment(line.text).is_some());
    let Some((digits, first)) = lines.find_map(|line| Some((version(line.text)?, line))) else {
        return Ok(None);
    };
    if digits.parse() != Ok(FORMAT_VERSION) {
        let message = format!("this mlirplay reads snippets of version {FORMAT_VERSION}, not {digits}");
        return Err(SnippetError { line: first.number, message });
    }
    let mut header = Header {
        entries: Vec::new(),
        span: HeaderSpan { lines_above: first.number - 1, lines: 1, caller: Vec::new() },
        source_from: first.bytes.end,
        bytes: first.bytes,
    };
    let mut value_is_open = false;
    for line in lines {
        header.span.lines += 1;
        header.source_from = line.bytes.end;
        let Some(text) = comment(line.text) else { break };
        header.bytes.end = line.bytes.end;
        let fault = |message| SnippetError { line: line.number, message };
        let read = |written: &str| {
            let (value, start) = unquoted(written).map_err(fault)?;
            let starts = vec![line.position_of(start, file); value.split('\n').count()];
            Ok((value, starts))
        };
        if text.starts_with(['|', '"']) {
            let (more, starts) = match text.strip_prefix('|').map(|it| it.strip_prefix(' ').unwrap_or(it)) {
                Some(more) => (more.to_owned(), vec![line.position_of(more, file)]),
                None => read(text)?,
            };
            let no_key = || fault("this line continues a value, but no key stands above it".to_owned());
            let entry = header.entries.last_mut().ok_or_else(no_key)?;
            if value_is_open {
                entry.value.push('\n');
            } else {
                entry.starts.clear();
            }
            entry.value.push_str(&more);
            entry.starts.extend(starts);
            entry.bytes.end = line.bytes.end;
            value_is_open = true;
        } else if !text.is_empty() {
            let hint = "expected `key: value`; a blank line must stand between the header and other comments";
            let (key, written) = text.split_once(':').ok_or_else(|| fault(hint.to_owned()))?;
            let (key, (value, starts)) = (key.trim_end().to_lowercase(), read(written.trim_start())?);
            value_is_open = !value.is_empty();
            header.entries.push(Field { key, value, line: line.number, starts, bytes: line.bytes });
        }
    }
    Ok(Some(header))
}

/// The value, and what is written from its first character on.
fn unquoted(written: &str) -> Result<(String, &str), String> {
    let Some(inner) = written.strip_prefix('"') else { return Ok((written.to_owned(), written)) };
    let hint = r#"a value that starts with a quote must be one JSON string, such as "say \"hi\"""#;
    Ok((serde_json::from_str(written).map_err(|_| hint)?, inner))
}

/// Whether the line reads back the same without quotes.
fn survives(line: &str) -> bool {
    line == line.trim_end() && !line.contains(|c: char| c.is_control() && c != '\t')
}

/// Writes a line for each of the value's, so that one stray space does not make a whole program a JSON string.
pub(super) fn write_lines(out: &mut impl fmt::Write, key: &str, value: &str) -> fmt::Result {
    writeln!(out, "// {key}:")?;
    value.split('\n').try_for_each(|line| match survives(line) {
        true => writeln!(out, "{}", format!("// | {line}").trim_end()),
        false => writeln!(out, "// {}", serde_json::Value::from(line)),
    })
}

/// Writes the value in the plainest form that reads back the same. Shares' ids depend on which that is.
pub(super) fn write_entry(out: &mut impl fmt::Write, key: &str, value: &str) -> fmt::Result {
    if value.contains('\n') && value.split('\n').all(survives) {
        write_lines(out, key, value)
    } else if survives(value) && value.starts_with(|c: char| c != '"' && !c.is_whitespace()) {
        writeln!(out, "// {key}: {value}")
    } else {
        writeln!(out, "// {key}: {}", serde_json::Value::from(value))
    }
}

/// The version in the first line of a header. Every earlier one stays readable.
pub const FORMAT_VERSION: u32 = 1;

pub(super) fn without_bom(file: &str) -> &str {
    file.strip_prefix('\u{feff}').unwrap_or(file)
}
