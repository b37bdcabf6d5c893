//! Finds the block of numbers in a text, and the headings above it.

use std::ops::Range;

use super::line::{Kind, Line, SEPARATORS, lines};
use crate::arguments::scan;
use crate::cancellation::Cancellation;
use crate::cell::product;

/// Lines are found anew in each pass, so that a large table takes no memory beyond its numbers.
pub struct Table<'a> {
    text: &'a str,
    cancellation: &'a Cancellation,
    /// The shape that the argument's type asks for; `None` if it is unranked.
    wanted: Option<&'a [Option<u64>]>,
    /// `None` for spaces.
    pub separator: Option<char>,
    /// The text names its separator.
    pub is_declared: bool,
    /// The number of the last line with text above the rows, or 0.
    pub last_title: u64,
    /// The lowest of the [`headings`](Self::headings).
    pub last_heading: Option<Line<'a>>,
    pub first_row: Line<'a>,
    pub last_row: Line<'a>,
    /// How many rows are not empty.
    pub height: u64,
    /// From the first column in which some row has a value to the last.
    pub columns: Range<usize>,
    /// How many cells every row has, empty ones included.
    pub fewest_cells: usize,
}

impl<'a> Table<'a> {
    /// `None` if the text is empty.
    pub fn find(
        text: &'a str,
        wanted: Option<&'a [Option<u64>]>,
        cancellation: &'a Cancellation,
    ) -> Option<Self> {
        let first_row = first_row(text, cancellation)?;
        let mut table = Self {
            text,
            cancellation,
            wanted,
            separator: None,
            is_declared: false,
            last_title: 0,
            last_heading: None,
            first_row,
            last_row: first_row,
            height: 0,
            columns: 0..0,
            fewest_cells: usize::MAX,
        };
        let mut declared = None;
        for title in table.titles() {
            table.last_title = title.number;
            declared = declared.or(title.declared_separator());
        }
        table.last_heading = table.headings().last();
        let separates = |&mark: &char| {
            text.contains(mark) && table.rows().any(|row| row.quoted_cells(Some(mark)).nth(1).is_some())
        };
        table.separator = declared.or_else(|| SEPARATORS.into_iter().find(separates));
        table.is_declared = declared.is_some();

        let (mut start, mut end) = (usize::MAX, 0);
        for row in table.rows() {
            let (filled, cells) = row.extent(table.separator);
            (start, end) = (start.min(filled.start), end.max(filled.end));
            table.fewest_cells = table.fewest_cells.min(cells);
            table.last_row = row;
            table.height += 1;
        }
        table.columns = start..end;
        (start < end).then_some(table)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(self.text, self.cancellation)
    }

    fn titles(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let end = self.first_row.number;
        self.lines().take_while(move |line| line.number < end).filter(|line| !line.is_empty())
    }

    /// The lines above the rows that may name columns.
    pub fn headings(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.titles().filter(|line| line.kind() != Kind::Remark)
    }

    pub fn rows(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let start = self.first_row.number;
        self.lines().filter(move |line| line.number >= start && !line.is_empty())
    }

    /// Those in [`columns`](Self::columns), still in their quotes.
    pub fn quoted_cells(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        line.quoted_cells(self.separator).take(self.columns.end).skip(self.columns.start)
    }

    pub fn cells(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        self.quoted_cells(line).map(scan::unquoted)
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn has_title(&self) -> bool {
        self.last_title > 0
    }

    /// Whether the last heading has a name for just the columns that hold numbers.
    pub fn has_header(&self) -> bool {
        self.last_heading.is_some_and(|heading| {
            heading.extent(self.separator).0 == self.columns && self.cells(heading).all(|it| !it.is_empty())
        })
    }

    pub fn wants_one_dimension(&self) -> bool {
        matches!(self.wanted, Some([_] | [.., Some(1)]))
    }

    /// Whether the type takes this many rows, and no other number of them.
    pub fn type_fixes_height(&self) -> bool {
        match self.wanted {
            None => false,
            Some([]) => true,
            Some([_]) if self.width() > 1 => self.height == 1,
            Some([length]) => *length == Some(self.height),
            Some([outer @ .., _]) => {
                let sizes: Option<Vec<_>> = outer.iter().copied().collect();
                sizes.is_some_and(|sizes| product(&sizes) == self.height)
            }
        }
    }

    /// Whether the type takes this many columns, and no other number of them.
    pub fn type_fixes_width(&self) -> bool {
        match self.wanted {
            None => false,
            Some([]) => self.width() == 1,
            Some([_]) if self.height > 1 => self.width() == 1,
            Some([.., last]) => *last == Some(self.width() as u64),
        }
    }
}

/// Text without any number starts with a row too, so that the error names its first word.
fn first_row<'a>(text: &'a str, cancellation: &'a Cancellation) -> Option<Line<'a>> {
    let mut doubtful = None;
    for line in lines(text, cancellation) {
        match line.kind() {
            Kind::Empty | Kind::Remark => {}
            Kind::Words => doubtful = None,
            Kind::WordsAndNumber => doubtful = doubtful.or(Some(line)),
            Kind::Data => return doubtful.or(Some(line)),
        }
    }
    doubtful.or_else(|| lines(text, cancellation).find(|line| !line.is_empty()))
}
