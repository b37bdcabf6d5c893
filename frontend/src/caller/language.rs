//! Tells C++ from C by what no C compiler would take.

/// They are matched in code without spaces, comments or the contents of strings.
const ONLY_CPP: [&str; 7] =
    ["std::", "mlir::", "extern\"\"", "template<", "usingnamespace", "_cast<", "StridedMemRefType<"];

pub fn is_cpp(source: &str) -> bool {
    let code = bare_code(source);
    // Such a text is written for both languages.
    if code.contains("__cplusplus") {
        return false;
    }
    let includes_cpp =
        |line: &str| line.starts_with("#include<") && line.ends_with('>') && !line.contains('.');
    ONLY_CPP.iter().any(|mark| code.contains(mark)) || code.lines().any(includes_cpp)
}

fn bare_code(mut rest: &str) -> String {
    let mut code = String::new();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        rest = match first {
            '/' if after.starts_with('/') => after.find('\n').map_or("", |end| &after[end..]),
            '/' if after.starts_with('*') => after[1..].split_once("*/").map_or("", |(_, rest)| rest),
            '"' | '\'' => {
                code.extend([first, first]);
                after_literal(after, first)
            }
            _ => {
                code.extend((first == '\n' || !first.is_whitespace()).then_some(first));
                after
            }
        };
    }
    code
}

/// One that is not closed ends with its line.
fn after_literal(text: &str, quote: char) -> &str {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            _ if character == quote || character == '\n' => break,
            _ => {}
        }
    }
    characters.as_str()
}
