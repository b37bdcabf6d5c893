//! One line of a table: its cells, and whether it holds words or data.

use std::ops::Range;

use crate::arguments::scan;
use crate::cancellation::Cancellation;
use crate::spelling::nearest;

/// In the order in which they are tried. A table with none of them has spaces between its cells.
pub const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// What programs and people write for a missing value, without its punctuation.
const MISSING: [&str; 12] =
    ["", "na", "nareal", "nainteger", "nat", "nd", "ka", "nil", "null", "none", "missing", "undefined"];
const NAMED_NUMBERS: [&str; 5] = ["nan", "inf", "infinity", "true", "false"];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: u64,
    pub text: &'a str,
}

/// What a line above the numbers can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Nothing but spaces, separators and quotes.
    Empty,
    /// A comment, a rule or a caption such as `A =`, which names no column.
    Remark,
    /// A title or a header.
    Words,
    /// A title such as `Sales, 2024` if a header follows, and otherwise a row with a fault.
    WordsAndNumber,
    /// Numbers, even mistyped or missing ones.
    Data,
}

/// Python's `csv` module ends lines in `\r\r\n` on Windows, which is one line end too. The lines
/// stop early once the work is cancelled.
pub fn lines<'a>(text: &'a str, cancellation: &'a Cancellation) -> impl Iterator<Item = Line<'a>> {
    let texts = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(texts).map(|(number, text)| Line { number, text }).take_while(|_| cancellation.check().is_ok())
}

impl<'a> Line<'a> {
    pub fn is_empty(self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
    }

    /// Still in their quotes. Without a separator, any run of spaces is one.
    pub fn quoted_cells(self, separator: Option<char>) -> impl Iterator<Item = &'a str> {
        let pieces =
            scan::split(self.text, move |c| separator.map_or(matches!(c, ' ' | '\t'), |mark| c == mark));
        pieces.filter(move |piece| separator.is_some() || !piece.is_empty())
    }

    /// The columns from its first cell that is not empty to its last, and how many cells it has in all.
    pub fn extent(self, separator: Option<char>) -> (Range<usize>, usize) {
        let (mut first, mut end, mut count) = (None, 0, 0);
        for cell in self.quoted_cells(separator) {
            if !scan::unquoted(cell).is_empty() {
                first.get_or_insert(count);
                end = count + 1;
            }
            count += 1;
        }
        (first.unwrap_or(0)..end, count)
    }

    /// The separator that a line such as Excel's `sep=;` declares.
    pub fn declared_separator(self) -> Option<char> {
        let (key, rest) = self.text.trim_start_matches('"').split_at_checked(4)?;
        rest.chars().next().filter(|mark| key.eq_ignore_ascii_case("sep=") && SEPARATORS.contains(mark))
    }

    /// The sizes in a line such as `# shape: 2x3x4`, which a spreadsheet may have quoted and padded with cells.
    pub fn stated_shape(self) -> Option<Vec<u64>> {
        let cell = scan::split(self.text, |c| SEPARATORS.contains(&c)).next()?;
        scan::unquoted(cell).strip_prefix(SHAPE_COMMENT)?.split('x').map(|size| size.parse().ok()).collect()
    }

    pub fn kind(self) -> Kind {
        if self.is_empty() {
            return Kind::Empty;
        }
        if self.is_remark() {
            return Kind::Remark;
        }
        let (mut numbers, mut has_name) = (0, false);
        for cell in scan::split(self.text, |c| SEPARATORS.contains(&c)) {
            // Only its first word makes a cell a number: `5 kg` is one, and `Layer 5` is none.
            numbers += usize::from(cell.split_whitespace().next().is_some_and(may_be_number));
            has_name |= cell.split_whitespace().any(|word| !may_be_number(word) && !is_missing(word));
        }
        match (has_name, numbers) {
            (true, 0) => Kind::Words,
            (true, 1) => Kind::WordsAndNumber,
            _ => Kind::Data,
        }
    }

    fn is_remark(self) -> bool {
        let text = self.text.trim();
        let uncommented = text.trim_start_matches(['#', '%']);
        let is_comment = text == "#" || uncommented.len() < text.len() && uncommented.starts_with(' ');
        // Dashes alone could stand for missing values.
        let is_rule = text.chars().all(|c| "-=_:+| ".contains(c))
            && (text.contains(['=', '_']) || text.contains('|') && text.contains("---"));
        let is_caption =
            text.ends_with(['=', ':']) && text.contains(char::is_alphabetic) && !text.contains(SEPARATORS);
        is_comment
            || is_rule
            || is_caption
            || self.declared_separator().is_some()
            || self.stated_shape().is_some()
    }
}

/// Any signs may stand before it, as in `–1`, `$5` or `<0.1`.
pub fn may_be_number(word: &str) -> bool {
    let bare = word.trim_start_matches(|c: char| !c.is_alphanumeric()).to_ascii_lowercase();
    let name = bare.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    bare.starts_with(char::is_numeric) && !is_undecoded(word)
        || ["np.", "tensor(", "array("].iter().any(|call| bare.starts_with(call))
        || NAMED_NUMBERS.contains(&name)
        || nearest(&bare, ["true", "false"]).is_some()
}

fn is_missing(word: &str) -> bool {
    let word = scan::unquoted(word);
    let letters: String = word.chars().filter(|c| c.is_alphanumeric()).collect();
    // Excel's errors are in the user's language: `#N/A`, `#NV`, `#¡VALOR!`. LibreOffice adds `Err:502`.
    let is_error = word.starts_with('#') && (word.ends_with('!') || !word.contains(char::is_lowercase))
        || word.starts_with("Err:");
    is_error || word == "\\N" || MISSING.contains(&&*letters.to_ascii_lowercase()) && !is_undecoded(word)
}

/// A name in a legacy encoding, such as Cyrillic in Windows-1251. One lost character may be a minus sign.
fn is_undecoded(word: &str) -> bool {
    word.contains("\u{fffd}\u{fffd}")
}

/// Starts the line with which a saved CSV file keeps a shape that its rows do not show.
pub const SHAPE_COMMENT: &str = "# shape: ";
