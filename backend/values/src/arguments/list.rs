//! Nested lists, with commas or, as NumPy's `print` has them, without.

use super::error::{Problem, quoted};
use super::literal::{Literal, Outline};
use super::numbers::{Contents, Numbers};
use super::reader::Reader;

#[derive(Clone, Copy)]
enum Token<'a> {
    Open(char),
    Close(char),
    Comma,
    Word(&'a str),
}

/// The lists that are open, and the sizes that those already closed have fixed.
#[derive(Default)]
struct Nest {
    /// Each one's closing bracket and its items so far, the outermost first.
    open: Vec<(char, u64)>,
    sizes: Vec<Option<u64>>,
    /// The depth of the numbers, once one is seen.
    rank: Option<usize>,
}

impl Reader<'_> {
    /// Parentheses are those of a tuple or of `vector.print`, unless they hold a complex number.
    pub fn opens_list(&self, c: char) -> bool {
        matches!(c, '[' | '{') || c == '(' && !self.cell.complex
    }

    pub fn list(&self, mut text: &str) -> Result<Literal, Problem> {
        let (mut nest, mut numbers, mut after_item) = (Nest::default(), self.numbers(), false);
        loop {
            let token = self.token(&mut text).ok_or_else(|| Problem::new("a bracket is never closed"))?;
            match token {
                Token::Open(_) if nest.open.len() >= self.nesting as usize => {
                    let limit = self.nesting;
                    return Err(Problem::new(format!("lists nest more than {limit} deep (--max-nesting)")));
                }
                Token::Open(closing) => nest.open(closing)?,
                Token::Close(closing) => nest.close(closing)?,
                Token::Comma if after_item => {}
                Token::Comma => return Err(Problem::new("an element is missing").at(nest.place())),
                Token::Word(word) => {
                    self.push_listed(word, &mut numbers).map_err(|problem| problem.at(nest.place()))?;
                    nest.number()?;
                }
            }
            after_item = matches!(token, Token::Close(_) | Token::Word(_));
            if nest.open.is_empty() {
                break;
            }
        }
        if !text.trim().is_empty() {
            return Err(Problem::new(format!("{} follows the end of the list", quoted(text.trim())))
                .help("Rows go inside one outer pair of brackets: [[1, 2], [3, 4]]"));
        }
        let shape = nest.sizes.into_iter().flatten().collect();
        Ok(Literal { source: Contents::Listed(numbers), outline: Outline::Nested(shape) })
    }

    /// The elements in order, whatever brackets lie between them.
    pub fn flat(&self, mut text: &str) -> Result<Numbers, Problem> {
        let mut numbers = self.numbers();
        while let Some(token) = self.token(&mut text) {
            if let Token::Word(word) = token {
                let at = self.elements(&numbers);
                self.push_listed(word, &mut numbers)
                    .map_err(|problem| problem.at(format!("element {at}")))?;
            }
        }
        Ok(numbers)
    }

    pub fn push_listed(&self, word: &str, numbers: &mut Numbers) -> Result<(), Problem> {
        if matches!(word, "..." | "…") {
            return Err(Problem::new("the printout is cut short with `...`, so elements are missing").help(
                "Print it whole with np.set_printoptions(threshold=sys.maxsize) or \
                 torch.set_printoptions(profile=\"full\"), or save it as a .npy file.",
            ));
        }
        self.push_element(word, numbers)
    }

    fn token<'a>(&self, text: &mut &'a str) -> Option<Token<'a>> {
        let rest = text.trim_start();
        let (token, length) = match rest.chars().next()? {
            '[' => (Token::Open(']'), 1),
            '{' => (Token::Open('}'), 1),
            '(' if !self.cell.complex => (Token::Open(')'), 1),
            closing @ (']' | '}' | ')') => (Token::Close(closing), 1),
            ',' => (Token::Comma, 1),
            _ => {
                let length = if self.cell.complex { complex_length(rest) } else { word_length(rest) };
                (Token::Word(&rest[..length]), length)
            }
        };
        *text = &rest[length..];
        Some(token)
    }
}

/// A word such as `np.float32(1.0)` ends after its own parenthesis.
fn word_length(text: &str) -> usize {
    let end = text.find(|c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']' | '{' | '}' | ')'));
    end.map_or(text.len(), |end| end + usize::from(text[end..].starts_with(')') && text[..end].contains('(')))
}

/// NumPy pads the real part, as in `1. +2.j`, and people write `1 + 2j`.
fn complex_length(text: &str) -> usize {
    if text.starts_with('(') {
        return text.find(')').map_or(text.len(), |at| at + 1);
    }
    let real = word_length(text);
    let is_imaginary = |word: &str| word.ends_with(['j', 'J', 'i']);
    let Some(signed) = text[real..].trim_start_matches(' ').strip_prefix(['+', '-']) else { return real };
    let digits = signed.trim_start_matches(' ');
    let word = &digits[..word_length(digits)];
    let whole_number = word.match_indices(['+', '-']).any(|(at, _)| !word[..at].ends_with(['e', 'E']));
    let continues = is_imaginary(word) && !whole_number && !is_imaginary(&text[..real]);
    if continues { text.len() - digits.len() + word.len() } else { real }
}

impl Nest {
    fn open(&mut self, closing: char) -> Result<(), Problem> {
        if self.rank.is_some_and(|rank| self.open.len() >= rank) {
            return Err(self.ragged("is a list, where the rows before it have a number"));
        }
        self.open.push((closing, 0));
        if self.sizes.len() < self.open.len() {
            self.sizes.push(None);
        }
        Ok(())
    }

    fn number(&mut self) -> Result<(), Problem> {
        if self.open.len() < self.sizes.len() {
            return Err(self.ragged("is a number, where the rows before it have a list"));
        }
        self.rank = Some(self.open.len());
        self.count_item();
        Ok(())
    }

    fn close(&mut self, closing: char) -> Result<(), Problem> {
        let Some((_, length)) = self.open.pop().filter(|&(expected, _)| expected == closing) else {
            return Err(Problem::new(format!("`{closing}` closes another kind of bracket")));
        };
        let before = *self.sizes[self.open.len()].get_or_insert(length);
        if before != length {
            return Err(self.ragged(&format!("has length {length}, where the rows before it have {before}")));
        }
        self.count_item();
        Ok(())
    }

    fn count_item(&mut self) {
        if let Some((_, items)) = self.open.last_mut() {
            *items += 1;
        }
    }

    fn ragged(&self, fault: &str) -> Problem {
        Problem::new(format!("the rows are ragged: {} {fault}", self.place()))
    }

    /// The index of the next item.
    fn place(&self) -> String {
        let indices: Vec<_> = self.open.iter().map(|(_, items)| items.to_string()).collect();
        format!("[{}]", indices.join(", "))
    }
}
