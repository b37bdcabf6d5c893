//! Characters that come along when a program is copied from a web page, a slide or a terminal.

use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};

use crate::source::SourceText;

/// What was typed before an editor changed it.
fn plain(character: char) -> Option<&'static str> {
    match character {
        '“' | '”' => Some("\""),
        '–' | '−' => Some("-"),
        '×' => Some("x"),
        '→' => Some("->"),
        '\u{200b}' => Some(""),
        _ => (!character.is_ascii() && character.is_whitespace()).then_some(" "),
    }
}

/// `None` unless the character at `offset` is one that MLIR's syntax does not have.
pub fn explain(error: &Diagnostic, offset: usize, source: &SourceText) -> Option<Diagnostic> {
    let found = source.text[offset..].chars().next()?;
    if found.is_ascii_graphic() || found.is_ascii_whitespace() {
        return None;
    }
    let help =
        format!("This is U+{:04X}. Outside strings and comments, MLIR is plain ASCII.", u32::from(found));
    let edit = |(start, _)| {
        let character = source.text.get(start..)?.chars().next()?;
        Some(Edit { start, end: start + character.len_utf8(), text: plain(character)?.to_owned() })
    };
    let edits = source.code().filter_map(edit).collect();
    let fix = Fix { title: "Use plain characters".to_owned(), field: FixedField::Source, edits };
    Some(error.clone().with_help(help).with_fix(plain(found).map(|_| fix)))
}
