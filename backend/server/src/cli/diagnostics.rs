//! Diagnostics for a terminal, with the source line that they point at.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use mlirplay_api::diagnostic::{Diagnostic, Fix, FixedField, Position, Severity};
use mlirplay_targets::Target;
use similar::{ChangeTag, TextDiff};

use super::loaded::Input;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const BLUE: Style = AnsiColor::Blue.on_default().bold();

/// Of a long line, this many characters are shown on each side of the column.
const CONTEXT: usize = 100;
/// After this, a diff is no longer the shortest.
pub const DIFF_TIME: Duration = Duration::from_secs(2);

/// Text from a program or a server, with what could command a terminal made visible.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let commands = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(commands) {
        return text.into();
    }
    let shown = |c: char| if commands(c) { c.escape_default().to_string() } else { c.to_string() };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// Indents each line, and ends the last one too.
pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

/// Each text, of whole lines, below the names of the targets that have it. Empty ones are left out.
pub fn by_target(texts: impl Iterator<Item = (Target, String)>) -> String {
    let mut groups: Vec<(Vec<&str>, String)> = Vec::new();
    for (target, text) in texts.filter(|(_, text)| !text.is_empty()) {
        match groups.iter_mut().find(|(_, theirs)| *theirs == text) {
            Some((targets, _)) => targets.push(target.name()),
            None => groups.push((vec![target.name()], text)),
        }
    }
    groups.iter().map(|(targets, text)| format!("on {}:\n{}", targets.join(", "), indented(text))).collect()
}

pub fn print_error(error: &anyhow::Error) {
    anstream::eprintln!("{RED}error{RED:#}: {}", causes(error));
}

/// The error and its causes, without those that an outer one already quotes.
pub fn causes(error: &anyhow::Error) -> String {
    let mut text = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    harmless(&text).into_owned()
}

/// The text ends in a line break. `scope` follows the severity, to name targets.
pub fn render(diagnostic: &Diagnostic, input: &Input, scope: &str) -> String {
    let (style, severity) = match diagnostic.severity {
        Severity::Error => (RED, "error"),
        Severity::Warning => (YELLOW, "warning"),
        Severity::Note => (BLUE, "note"),
    };
    let mut text =
        format!("{style}{severity}{scope}{style:#}: {BOLD}{}{BOLD:#}\n", harmless(&diagnostic.message));
    if let Some(line) = diagnostic.line {
        let column = diagnostic.column.unwrap_or(1);
        let locate =
            if diagnostic.is_in_caller() { Input::locate_in_caller } else { Input::locate_in_source };
        let located = locate(input, Position { line, column });
        let number = located.at.line.to_string();
        let margin = " ".repeat(number.len());
        _ = writeln!(
            text,
            "{margin}{BLUE}-->{BLUE:#} {}:{number}:{}",
            harmless(&located.file),
            located.at.column
        );
        if let Some(source) = located.text {
            let (shown, indent) = excerpt(source, column);
            _ = writeln!(text, "{BLUE}{number} |{BLUE:#} {shown}");
            _ = writeln!(text, "{BLUE}{margin} |{BLUE:#} {indent}{style}^{style:#}");
        }
    }
    if let Some(help) = &diagnostic.help {
        _ = writeln!(text, "  {BOLD}help{BOLD:#}: {}", harmless(help).replace('\n', "\n        "));
    }
    // Other fixes respell a word, as their help says. A caller's may also rewrite its structs and calls.
    let fix = diagnostic.fix.as_ref().filter(|_| diagnostic.is_in_caller());
    text.extend(fix.and_then(|fix| changed_lines(fix, input)));
    text
}

fn changed_lines(fix: &Fix, input: &Input) -> Option<String> {
    let before = match fix.field {
        FixedField::Caller => input.caller_text(),
        FixedField::Source => &input.snippet.request.source,
        FixedField::Pipeline => return None,
    };
    let (after, mut text) = (fix.apply(before)?, format!("  {BOLD}fix{BOLD:#}: {}\n", harmless(&fix.title)));
    for change in TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, &after).iter_all_changes() {
        let style = match change.tag() {
            ChangeTag::Delete => RED,
            ChangeTag::Insert => GREEN,
            ChangeTag::Equal => continue,
        };
        _ = writeln!(text, "    {style}{}{style:#} {}", change.tag(), harmless(change.value().trim_end()));
    }
    Some(text)
}

/// The part of a line around a column, and the blanks that lead up to that column.
fn excerpt(line: &str, column: u32) -> (String, String) {
    let (before, after) =
        line.split_at(line.chars().take(column.max(1) as usize - 1).map(char::len_utf8).sum());
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let more = if after.chars().nth(CONTEXT).is_some() { "…" } else { "" };
    let before = harmless(&before);
    let indent = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    (format!("{before}{}{more}", harmless(&format!("{after:.CONTEXT$}"))), indent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stands_under_its_column() {
        assert_eq!(excerpt("\té = x", 6), ("\té = x".to_owned(), "\t    ".to_owned()));
        assert_eq!(excerpt("ab", 99).1, "  ");
        let (shown, indent) = excerpt(&format!("{}!{}", "a".repeat(5000), "b".repeat(5000)), 5001);
        assert_eq!(shown.chars().nth(indent.len()), Some('!'));
        assert!(shown.starts_with('…') && shown.ends_with('…') && shown.len() < 220);
    }

    #[test]
    fn escape_sequences_are_shown_not_obeyed() {
        assert_eq!(harmless("a\x1b[2J\r\n\tb\r"), "a\\u{1b}[2J\n\tb\\r");
    }
}
