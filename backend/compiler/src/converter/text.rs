//! Adapts text to the parser that is about to read it. Every op stays on its line and in its column.

use std::borrow::Cow;

use crate::source::SourceText;

/// Blanks each `loc(…)`, so that the converter gives an op the place where it was pasted.
pub fn without_locations(text: &str) -> Cow<'_, str> {
    if !text.contains("loc(") {
        return text.into();
    }
    let (mut bytes, mut code) = (text.as_bytes().to_vec(), SourceText::new(text).code());
    while let Some((at, _)) = code.next() {
        let (before, rest) = text.as_bytes().split_at(at);
        if !rest.starts_with(b"loc(")
            || before.last().is_some_and(|it| it.is_ascii_alphanumeric() || b"._$#%@".contains(it))
        {
            continue;
        }
        let mut depth = 0;
        let closes = |&(_, byte): &(usize, u8)| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            byte == b')' && depth == 0
        };
        let Some((end, _)) = code.find(closes) else { break };
        let defined_alias = text[..at].trim_end().strip_suffix('=').and_then(|before| {
            let start = before.trim_end().rfind(char::is_whitespace).map_or(0, |space| space + 1);
            before.get(start..)?.starts_with('#').then_some(start)
        });
        bytes[defined_alias.unwrap_or(at)..=end]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).expect("whole characters were blanked").into()
}

/// MLIR 22 has eight booleans in a byte of hexadecimal data.
pub fn with_packed_booleans(text: &str) -> Cow<'_, str> {
    rewrite_booleans(text, |bytes, count| {
        let pack = |eight: &[u8]| eight.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit != 0));
        (count > 1 && bytes.len() == count).then(|| bytes.chunks(8).map(pack).collect())
    })
}

/// Later releases have one.
pub fn with_boolean_bytes(text: &str) -> Cow<'_, str> {
    rewrite_booleans(text, |bytes, count| {
        let unpack = |at: usize| bytes[at / 8] >> (at % 8) & 1;
        (count > 1 && bytes.len() == count.div_ceil(8)).then(|| (0..count).map(unpack).collect())
    })
}

/// `rewrite` is given the bytes of each `dense<"0x…"> : tensor<…xi1>`, and how many elements that has.
fn rewrite_booleans(text: &str, rewrite: fn(&[u8], usize) -> Option<Vec<u8>>) -> Cow<'_, str> {
    const OPENING: &str = "dense<\"0x";
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(OPENING) {
        let start = at + OPENING.len();
        let new = || {
            let (digits, rest) = text[start..].split_once('"')?;
            let ty = rest.strip_prefix('>')?.trim_start().strip_prefix(':')?;
            let shape = ty[..ty.floor_char_boundary(1024)]
                .split_once('<')?
                .1
                .split_once('>')?
                .0
                .strip_suffix("xi1")?;
            let count =
                shape.split('x').try_fold(1, |count: usize, size| count.checked_mul(size.parse().ok()?))?;
            Some((rewrite(&hex::decode(digits).ok()?, count)?, digits.len()))
        };
        let Some((bytes, length)) = new().filter(|_| start >= copied) else { continue };
        let padding = " ".repeat(length.saturating_sub(2 * bytes.len()));
        rewritten.extend([&text[copied..start], &hex::encode_upper(&bytes), "\"", &padding]);
        copied = start + length + 1;
    }
    if copied == 0 { text.into() } else { (rewritten + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locations_and_their_aliases_become_spaces() {
        let text =
            "#loc1 = loc(\"f(é)\"(#a))\n%m = memref.alloc() loc(callsite(#a at #b)) // loc(\nx \"loc(\"";
        let blanked = without_locations(text);
        assert_eq!(
            blanked.split_whitespace().collect::<Vec<_>>().join(" "),
            "%m = memref.alloc() // loc( x \"loc(\""
        );
        assert_eq!((blanked.len(), blanked.find("%m")), (text.len(), text.find("%m")));
    }

    #[test]
    fn booleans_get_the_encoding_of_their_reader() {
        let (packed, bytes) =
            (r#"dense<"0x0B01"> : tensor<3x3xi1>"#, r#"dense<"0x010100010000000001"> : tensor<3x3xi1>"#);
        assert_eq!(with_boolean_bytes(packed), bytes);
        assert_eq!(with_packed_booleans(bytes).replace("  ", ""), packed);
        assert_eq!((&*with_packed_booleans(packed), &*with_boolean_bytes(bytes)), (packed, bytes));
    }
}
