//! Turns a user's names into source text that stays text.

use std::collections::HashSet;
use std::fmt::Write;
use std::iter::successors;

use mlirplay_values::prototype::is_identifier;
use mlirplay_values::types::Slot;

const LINE_WIDTH: usize = 100;

/// `arg_x` for `%x`, where the prefix keeps clear of keywords, and `arg1` for a name that will not do.
pub fn variable_names(arguments: &[Slot]) -> Vec<String> {
    let all: HashSet<&str> = arguments.iter().map(|slot| slot.name.as_str()).collect();
    let mut seen = HashSet::new();
    let name = |(number, slot): (usize, &Slot)| {
        let (bare, is_new) = (slot.name.trim_start_matches('%'), seen.insert(slot.name.clone()));
        if is_identifier(bare) && !bare.starts_with("arg") && is_new && !names_a_part(&slot.name, &all) {
            format!("arg_{bare}")
        } else {
            format!("arg{number}")
        }
    };
    arguments.iter().enumerate().map(name).collect()
}

/// Whether C, which passes `%z` as `arg_z_re` and `arg_z_im`, may have given the name to part of another argument.
fn names_a_part(name: &str, arguments: &HashSet<&str>) -> bool {
    /// A part's name has at most a lane and a half: `arg_v_3_low`.
    const MOST_SUFFIXES: usize = 2;
    let is_part =
        |suffix: &str| ["re", "im", "low", "high"].contains(&suffix) || suffix.parse::<u64>().is_ok();
    let wholes =
        successors(Some(name), |name| name.rsplit_once('_').filter(|it| is_part(it.1)).map(|it| it.0));
    wholes.skip(1).take(MOST_SUFFIXES).any(|whole| arguments.contains(whole))
}

/// Text that cannot leave a line comment, nor continue it on the next line.
pub fn comment(text: &str) -> String {
    let harmless = |letter: char| if matches!(letter, ' '..='~') && letter != '\\' { letter } else { '_' };
    text.chars().map(harmless).collect::<String>().replace("??/", "??_")
}

pub fn c_string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\' | b'?') => literal.push(byte.into()),
            _ => _ = write!(literal, "\\{byte:03o}"),
        }
    }
    literal + "\""
}

pub fn python_string(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            ' '..='~' if !matches!(letter, '"' | '\\') => literal.push(letter),
            _ => _ = write!(literal, "\\U{:08x}", u32::from(letter)),
        }
    }
    literal + "\""
}

pub fn rust_string(text: &str) -> String {
    format!("\"{}\"", text.escape_default())
}

/// A literal that keeps its lines, where a raw string can hold the text.
pub fn rust_block(text: &str) -> String {
    let fence = "#".repeat(
        1 + text.split('"').map(|rest| rest.bytes().take_while(|&b| b == b'#').count()).max().unwrap_or(0),
    );
    if fence.len() < 16 && text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        format!("r{fence}\"{text}\"{fence}")
    } else {
        rust_string(text)
    }
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A list's content: on the brackets' line if it is short, and otherwise on lines of its own.
pub fn wrapped(items: impl IntoIterator<Item = String>, indent: &str, step: &str) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        if lines.last().is_some_and(|line| !line.is_empty() && line.len() + item.len() > LINE_WIDTH - 10) {
            lines.push(String::new());
        }
        if let Some(line) = lines.last_mut() {
            _ = write!(line, " {item},");
        }
    }
    match lines.as_slice() {
        [only] if only.len() < LINE_WIDTH / 2 => only.trim_start().trim_end_matches(',').to_owned(),
        _ => {
            lines.iter().map(|line| format!("\n{indent}{step}{}", &line[1..])).collect::<String>()
                + "\n"
                + indent
        }
    }
}

/// Top-level definitions, each of which appears once and in the order of its first use.
#[derive(Default)]
pub struct Definitions(Vec<String>);

impl Definitions {
    pub fn add(&mut self, definition: impl AsRef<str>) {
        let definition = definition.as_ref().trim();
        if !self.0.iter().any(|known| known == definition) {
            self.0.push(definition.to_owned());
        }
    }

    /// All the definitions, each followed by `gap`.
    pub fn text(&self, gap: &str) -> String {
        self.0.iter().map(|definition| format!("{definition}{gap}")).collect()
    }
}

/// Statements as a function's body; an empty one is a blank line.
pub fn body(statements: &[String], indent: &str) -> String {
    let line = |statement: &String| {
        if statement.is_empty() { "\n".to_owned() } else { format!("{indent}{statement}\n") }
    };
    let text: String = statements.iter().map(line).collect();
    text.replace("\n\n\n", "\n\n").trim_matches('\n').to_owned()
}
