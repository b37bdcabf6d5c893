//! The user's text, and places in it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::CONTRACTION_SCHEDULE;

use crate::ir::SourceLocation;

const BOM: &str = "\u{feff}";

pub struct SourceText<'a> {
    pub text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
    contraction_schedule: OnceCell<Option<Range<usize>>>,
}

impl<'a> SourceText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_starts: OnceCell::new(), contraction_schedule: OnceCell::new() }
    }

    /// The program as MLIR's lexer accepts it, with every byte where it was.
    pub fn for_parser(&self) -> Cow<'a, str> {
        let mut text = Cow::from(self.text);
        if self.text.starts_with(BOM) {
            text.to_mut().replace_range(..BOM.len(), &blanks(BOM));
        }
        if let Some(schedule) = self.contraction_schedule() {
            text.to_mut().replace_range(schedule.clone(), &blanks(&self.text[schedule]));
        }
        text
    }

    /// The bytes of the module that takes the place of the automatic schedule. It is no part of the program, so it is
    /// parsed apart, and suits an export or any section of a dump.
    pub fn contraction_schedule(&self) -> Option<Range<usize>> {
        let find = || {
            self.text.contains(CONTRACTION_SCHEDULE).then_some(())?;
            let is_start = |at: usize| {
                let rest = self.text.as_bytes()[at..].strip_prefix(CONTRACTION_SCHEDULE.as_bytes());
                rest.is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_whitespace))
            };
            let mut code = self.code().skip_while(|&(at, _)| !is_start(at)).peekable();
            let start = code.peek()?.0;
            // The attributes have braces too, and the body follows them.
            let (mut depth, mut closed) = (0, 0);
            let end = code.find(|&(_, byte)| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                closed += i32::from(byte == b'}' && depth == 0);
                closed == 2
            });
            Some(start..end.map_or(self.text.len(), |(at, _)| at + 1))
        };
        self.contraction_schedule.get_or_init(find).clone()
    }

    /// That module, with every byte where it was.
    pub fn contraction_schedule_alone(&self) -> Option<String> {
        self.contraction_schedule().map(|bytes| blanks(&self.text[..bytes.start]) + &self.text[bytes])
    }

    fn line_starts(&self) -> &[usize] {
        let after_newlines = self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_newlines).collect())
    }

    /// The bytes of a line, with its end.
    pub fn line(&self, line: u32) -> Range<usize> {
        let start = |line: u32| self.line_starts().get(line as usize).copied().unwrap_or(self.text.len());
        start(line.saturating_sub(1))..start(line)
    }

    pub fn offset(&self, location: SourceLocation) -> usize {
        let line = self.line(location.line);
        self.text.floor_char_boundary((line.start + location.byte.saturating_sub(1) as usize).min(line.end))
    }

    pub fn position(&self, location: SourceLocation) -> Position {
        self.position_at(self.offset(location))
    }

    pub fn position_at(&self, offset: usize) -> Position {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        let before = self.text[self.line_starts()[line - 1]..offset].trim_start_matches(BOM);
        Position { line: line as u32, column: before.chars().count() as u32 + 1 }
    }

    /// The name that starts at `offset`, with its `%` or `@`.
    pub fn name_at(&self, offset: usize) -> &'a str {
        let rest = &self.text[offset..];
        let sigil = usize::from(rest.starts_with(['%', '@']));
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_$.-".contains(letter);
        &rest[..rest[sigil..].find(|letter| !is_part(letter)).map_or(rest.len(), |end| sigil + end)]
    }

    /// The name of the op that starts there, in either form.
    pub fn op_name_at(&self, location: SourceLocation) -> &'a str {
        let offset = self.offset(location);
        self.name_at(offset + usize::from(self.text[offset..].starts_with('"')))
    }

    /// The same, but for a `torch.operator` the name of its operator.
    pub fn operator_name_at(&self, location: SourceLocation) -> &'a str {
        let rest = self.text[self.offset(location)..].strip_prefix("torch.operator \"");
        rest.map_or_else(|| self.op_name_at(location), |rest| self.name_at(self.text.len() - rest.len()))
    }

    /// The `%x` before the op that starts there.
    pub fn result_name_at(&self, location: SourceLocation) -> Option<&'a str> {
        let before = self.text[..self.offset(location)].trim_end().strip_suffix('=')?;
        Some(self.name_at(before.rfind('%')?))
    }

    /// The names before the op that starts there, one for each result: `%a, %b:2 =` gives `%a`, `%b#0` and `%b#1`.
    pub fn result_names_at(&self, location: SourceLocation, results: usize) -> Vec<String> {
        let mut names = Vec::new();
        let before = &self.text[..self.offset(location)];
        // The short form of a reduction in StableHLO is located after its name.
        let mut before =
            before.strip_suffix("stablehlo.reduce").unwrap_or(before).trim_end().strip_suffix('=');
        while let Some((rest, group)) =
            before.filter(|_| names.len() < results).and_then(|it| it.rsplit_once('%'))
        {
            match group.split_once(':').map(|(name, count)| (name.trim(), count.trim().parse().unwrap_or(0)))
            {
                Some((name, count)) => {
                    names.extend((0..results.min(count)).rev().map(|at| format!("%{name}#{at}")))
                }
                None => names.push(format!("%{}", group.trim())),
            }
            before = rest.trim_end().strip_suffix(',');
        }
        names.reverse();
        if names.len() == results { names } else { Vec::new() }
    }

    /// The text with spaces for its comments.
    pub fn without_comments(&self) -> String {
        let (mut code, mut copied) = (String::with_capacity(self.text.len()), 0);
        // What `code` skips up to the end of a line is a comment, if it starts as one.
        for at in self
            .code()
            .map(|(at, _)| at)
            .chain([self.text.len()])
            .filter(|&at| self.text.is_char_boundary(at))
        {
            let skipped = &self.text[copied.min(at)..at];
            let string = skipped.rfind('"').filter(|_| skipped.starts_with('"')).map_or(0, |quote| quote + 1);
            code.push_str(&skipped[..string]);
            code.extend(std::iter::repeat_n(' ', skipped.len() - string));
            let letter = self.text[at..].chars().next();
            code.extend(letter);
            copied = at + letter.map_or(0, char::len_utf8);
        }
        code.replacen(BOM, "   ", 1)
    }

    /// The bytes outside comments and strings, with their offsets.
    pub fn code(&self) -> impl Iterator<Item = (usize, u8)> + 'a {
        let bytes = self.text.as_bytes();
        let (mut in_comment, mut in_string, mut escaped) = (false, false, false);
        bytes.iter().copied().enumerate().filter(move |&(at, byte)| {
            if matches!(byte, b'\n' | b'\r') {
                (in_comment, in_string, escaped) = (false, false, false);
            } else if in_string {
                in_string = escaped || byte != b'"';
                escaped = !escaped && byte == b'\\';
                return false;
            } else if !in_comment {
                in_comment = bytes[at..].starts_with(b"//");
                in_string = byte == b'"';
            }
            !in_comment && !in_string
        })
    }

    /// Refuses what would stop the parser short or overflow its stack.
    pub fn screen(&self, nesting_limit: u32) -> Result<(), Diagnostic> {
        if let Some(at) = self.text.find('\0') {
            let help = "MLIR is UTF-8 text. A file of bytecode has to be opened, since pasting damages it."
                .to_owned();
            return Err(Diagnostic::error("the source holds a NUL byte")
                .at(self.position_at(at))
                .with_help(help));
        }
        let bytes = self.text.as_bytes();
        let mut open = Vec::new();
        for (at, byte) in self.code() {
            match byte {
                b'(' | b'[' | b'{' | b'<' => open.push(byte),
                // A `<` may be a comparison, which nothing closes.
                b')' | b']' | b'}' => while open.pop() == Some(b'<') {},
                b'>' if open.last() == Some(&b'<') && bytes[at - 1] != b'-' => drop(open.pop()),
                _ => {}
            }
            if open.len() > nesting_limit as usize {
                let message =
                    format!("brackets nest more than {nesting_limit} deep, the limit of --max-nesting");
                return Err(Diagnostic::error(message).at(self.position_at(at)));
            }
        }
        Ok(())
    }
}

/// As many bytes and lines, all of them white space.
fn blanks(text: &str) -> String {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}
