//! Holds what compiled code printed against what the interpreter did.

use serde::{Deserialize, Serialize};

use super::agreement::Agreement;

const CHARACTERS_QUOTED: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    Exact(String),
    /// A number that may print as any from the first of `range` to the second, or as any at all.
    Rounded {
        text: String,
        range: Option<[String; 2]>,
    },
    /// An address, a time or a stride of a tensor.
    Unpredictable(String),
}

impl Piece {
    pub fn text(&self) -> &str {
        let (Self::Exact(text) | Self::Rounded { text, .. } | Self::Unpredictable(text)) = self;
        text
    }

    fn allows(&self, word: &str) -> bool {
        let Self::Rounded { range: Some(range), .. } = self else { return true };
        let [Ok(low), Ok(high), Ok(number)] = [&range[0], &range[1], word].map(str::parse::<f64>) else {
            return false;
        };
        (low..=high).contains(&number) || low.is_nan() && number.is_nan()
    }
}

pub(super) fn compare(mut pieces: &[Piece], stdout: &str) -> Agreement {
    let (all, mut rest, mut agreement) = (pieces, stdout, Agreement::Exact);
    let difference = |pieces_left: usize, rest: &str| {
        describe(all, all.len() - pieces_left, stdout, stdout.len() - rest.len())
    };
    while let Some(piece) = pieces.first() {
        if let Piece::Exact(text) = piece {
            let Some(after) = rest.strip_prefix(text) else {
                return Agreement::Differs(difference(pieces.len(), rest));
            };
            (pieces, rest) = (&pieces[1..], after);
            continue;
        }
        // Numbers that are printed without a separator cannot be told apart.
        let (run, after) =
            pieces.split_at(pieces.iter().take_while(|it| !matches!(it, Piece::Exact(_))).count());
        let own: String = run.iter().map(Piece::text).collect();
        let Some(word) = take_word(rest, &own, after.first().map(Piece::text))
            .filter(|it| run.len() > 1 || piece.allows(it))
        else {
            return Agreement::Differs(difference(pieces.len(), rest));
        };
        let is_same = word == own || word.strip_prefix('-') == Some("nan") && own == "nan";
        if !is_same && matches!(piece, Piece::Rounded { .. }) && agreement == Agreement::Exact {
            agreement = Agreement::Rounding(format!("the output has {word}, where the reference has {own}"));
        }
        (pieces, rest) = (after, &rest[word.len()..]);
    }
    if rest.is_empty() { agreement } else { Agreement::Differs(difference(0, rest)) }
}

/// The start of `rest` that stands for a number, up to the text that must follow it, or to the end if none does.
fn take_word<'t>(rest: &'t str, own: &str, following: Option<&str>) -> Option<&'t str> {
    let is_followed =
        |&end: &usize| following.map_or(end == rest.len(), |text| rest[end..].starts_with(text));
    let longest =
        rest.find(|it: char| !it.is_ascii_alphanumeric() && !"+-.".contains(it)).unwrap_or(rest.len());
    // An `i8` prints as any one character.
    let ends =
        [rest.starts_with(own).then_some(own.len()), Some(longest), rest.chars().next().map(char::len_utf8)];
    let mut ends = ends.into_iter().flatten().chain((1..longest).rev()).filter(|&end| end > 0).peekable();
    let first = *ends.peek()?;
    // If nothing fits, the difference is in what follows.
    Some(&rest[..ends.find(is_followed).unwrap_or(first.max(longest))])
}

/// The two lines on which the outputs first differ, given a place in each up to which they agree.
fn describe(pieces: &[Piece], agreeing_pieces: usize, got: &str, agreeing_bytes: usize) -> String {
    let expected: String = pieces.iter().map(Piece::text).collect();
    let start: usize = pieces[..agreeing_pieces].iter().map(|piece| piece.text().len()).sum();
    let same = expected[start..].chars().zip(got[agreeing_bytes..].chars()).take_while(|(a, b)| a == b);
    let same: usize = same.map(|(letter, _)| letter.len_utf8()).sum();
    let quote = |text: &str, at: usize| {
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let from = text.ceil_char_boundary(line_start.max(at.saturating_sub(CHARACTERS_QUOTED / 2)));
        text[from..]
            .lines()
            .next()
            .map_or("nothing more".to_owned(), |line| format!("`{line:.CHARACTERS_QUOTED$}`"))
    };
    let line = 1 + got[..agreeing_bytes + same].matches('\n').count();
    let (got, expected) = (quote(got, agreeing_bytes + same), quote(&expected, start + same));
    format!("line {line} of the output has {got}, where the reference has {expected}")
}
