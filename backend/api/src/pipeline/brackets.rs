//! Scans a pipeline's text without looking into its brackets and quotes.

/// Splits at the white space that is in neither braces nor quotes.
pub fn split_options(options: &str) -> Vec<&str> {
    let gaps = outside_brackets(options).filter(|&at| options.as_bytes()[at].is_ascii_whitespace());
    let mut start = 0;
    let words = gaps.chain([options.len()]).map(|end| &options[std::mem::replace(&mut start, end + 1)..end]);
    words.filter(|word| !word.is_empty()).collect()
}

/// The offsets after which no brace or quote is open.
pub fn outside_brackets(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote) = (0_usize, None);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth == 0 && quote.is_none()).then_some(at)
    })
}
