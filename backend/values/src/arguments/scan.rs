//! Cuts argument text at its outermost punctuation.

/// Splits at each separator that is outside brackets and quotes. Pieces are trimmed.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut depth, mut in_quotes) = (0usize, false);
    let cuts = move |c: char| {
        match c {
            '"' => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => return depth == 0 && is_separator(c),
        }
        false
    };
    text.split(cuts).map(str::trim)
}

/// The name and the inside of `name(…)`. A module before the name, as in `np.array`, is dropped.
pub(super) fn call(text: &str) -> Option<(&str, &str)> {
    let (path, inner) = text.trim().strip_suffix(')')?.split_once('(')?;
    let path = path.trim_end();
    let named = path.starts_with(|c: char| c.is_ascii_alphabetic())
        && path.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    named.then_some((path.rsplit('.').next()?, inner.trim()))
}

/// The key and the value of `key=value`.
pub(super) fn keyword(piece: &str) -> Option<(&str, &str)> {
    let (key, value) = piece.split_once(['=', ':'])?;
    let key = key.trim();
    key.chars().all(|c| c.is_ascii_alphabetic() || c == '_').then_some((key, value.trim()))
}

/// The numbers of `[2, 3]` or `(2, 3)`.
pub(super) fn integers<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    let inner = text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?;
    inner.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

/// Drops a pair of quotes that a shell, Python or a spreadsheet put around a piece.
pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote));
    inside('"').or_else(|| inside('\'')).map_or(text, str::trim)
}

/// Drops the fence of a Markdown code block, which comes along from forums and chats.
pub(super) fn unfenced(text: &str) -> &str {
    let inside = || Some(text.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?.1);
    inside().unwrap_or(text)
}
