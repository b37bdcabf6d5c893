//! The edit that asks MLIR for a function's C wrapper.

use mlirplay_api::diagnostic::{Edit, Fix, FixedField};
use mlirplay_values::signature::Function;

use crate::source::SourceText;

const ATTRIBUTE: &str = "llvm.emit_c_interface";

/// `None` for a function in the generic form.
pub fn fix(function: &Function, source: &SourceText) -> Option<Fix> {
    let line = source.line(function.line);
    let mut named = source.text[line.clone()].match_indices("func.func ").map(|(at, _)| line.start + at);
    let start = named.find(|&at| {
        source.text[at..line.end]
            .split('(')
            .next()
            .is_some_and(|it| it.trim_end().trim_end_matches('"').ends_with(&function.name))
    })?;
    // An argument's attributes and a tensor's encoding have braces too.
    let mut depth = 0;
    let (brace, _) = source.code().skip_while(|&(at, _)| at < start).find(|&(at, byte)| {
        let is_arrow = byte == b'>' && source.text[..at].ends_with('-');
        depth += i32::from(b"(<".contains(&byte)) - i32::from(b")>".contains(&byte) && !is_arrow);
        byte == b'{' && depth == 0
    })?;
    let (at, text) = match source.text[..brace].trim_end().ends_with("attributes") {
        true if source.text[brace + 1..].trim_start().starts_with('}') => (brace + 1, ATTRIBUTE.to_owned()),
        true => (brace + 1, format!("{ATTRIBUTE}, ")),
        false => (brace, format!("attributes {{{ATTRIBUTE}}} ")),
    };
    Some(Fix {
        title: format!("Add {ATTRIBUTE}"),
        field: FixedField::Source,
        edits: vec![Edit { start: at, end: at, text }],
    })
}
