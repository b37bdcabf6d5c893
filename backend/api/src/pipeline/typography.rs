//! Typographic quotes, dashes and spaces in a pasted command.

/// Undoes what forums and editors do to a command.
pub(super) fn without_typography(text: &str) -> String {
    let text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['–', '—'], "--");
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).collect();
    lines.join("\n").replace('\u{a0}', " ")
}
