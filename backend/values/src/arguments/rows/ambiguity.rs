//! Refuses a table in which a row or a column may be data that would be lost, or labels that would become data.

use super::decimal_mark::{could_be_one_number, is_digits, unsigned};
use super::line::{Kind, Line, may_be_number};
use super::table::Table;
use crate::arguments::error::Problem;
use crate::arguments::scan;

const REMOVE_LABELS: &str = "Remove that column (index=False in pandas, row.names=FALSE in R), or keep it \
                             by putting `# ` before the header.";
const FILL_OR_REMOVE: &str = "Write nan or 0 for missing values (na_rep=\"nan\" in pandas), or remove it.";

impl<'a> Table<'a> {
    /// pandas and R write row labels with no heading above them.
    pub fn check_first_heading(&self) -> Result<(), Problem> {
        let first_cell = self.quoted_cells(self.first_row).next().unwrap_or_default();
        let first_column_end = indent(self.first_row) + first_cell.len();
        let is_unnamed = |heading: Line<'a>| match self.separator {
            Some(_) => matches!(self.cells(heading).next(), Some("" | "Unnamed: 0")),
            // Printed columns are aligned, so the heading starts to the right of the first one.
            None => indent(heading) >= first_column_end,
        };
        if self.width() > 1 && self.possible_headers().any(is_unnamed) {
            return Err(Problem::new("the first column has no heading, so it may hold row labels")
                .help(REMOVE_LABELS));
        }
        Ok(())
    }

    /// One column of numbers such as `1,5` or `1 000` looks like several columns.
    pub fn check_split_numbers(&self) -> Result<(), Problem> {
        let is_settled = self.width() == 1 || self.is_declared || self.type_fixes_width();
        let names_columns = |heading: Line| match self.separator {
            // `Mass, kg` is one name, since the rows have no space after their commas.
            Some(_) => heading.extent(self.separator).1 >= self.width() && !heading.text.contains(", "),
            None => self.has_header(),
        };
        if is_settled
            || self.last_heading.is_some_and(names_columns)
            || !self.rows().all(|row| could_be_one_number(row.text))
        {
            return Ok(());
        }
        let is_padded = |cell: &str| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        if self.last_heading.is_some()
            || self.height > 1 && self.wants_one_dimension()
            || self.rows().any(|row| self.cells(row).skip(1).any(is_padded))
        {
            return Err(Problem::new(
                "each line could be several cells, or one number with a decimal comma or thousands separators",
            )
            .help("Put a line first that names the separator: `sep=;` for decimal commas, or `sep=,`."));
        }
        Ok(())
    }

    pub fn check_nothing_is_dropped_or_added(&self) -> Result<(), Problem> {
        // A blank line sets a title apart from the rows, as no tool does with a header.
        let may_have_labels =
            self.has_title() && self.last_title + 1 == self.first_row.number && self.first_column_is_whole();
        self.possible_headers().try_for_each(|heading| self.check_heading(heading, may_have_labels))?;
        if !self.type_fixes_width() {
            self.check_margins()?;
            self.check_quoted_labels()?;
            self.check_single_spaces()?;
        }
        if !self.type_fixes_height() {
            self.check_empty_rows()?;
            self.check_first_row()?;
        }
        Ok(())
    }

    /// Lines above a whole header are titles. Without one, as below a named index, any heading may be the header.
    fn possible_headers(&self) -> impl Iterator<Item = Line<'a>> {
        let from = self.last_heading.filter(|_| self.has_header()).map_or(0, |header| header.number);
        self.headings().filter(move |heading| heading.number >= from)
    }

    fn check_heading(&self, heading: Line, may_have_labels: bool) -> Result<(), Problem> {
        let (named, cells) = heading.extent(self.separator);
        let (line, width, spaces) = (heading.number, self.width(), self.separator.is_none());
        let has_empty_cells_below =
            named.start < self.columns.start || named.end.min(self.fewest_cells) > self.columns.end;
        if has_empty_cells_below {
            return Err(Problem::new(format!("line {line} names a column in which every cell is empty"))
                .help(FILL_OR_REMOVE));
        }
        if self.type_fixes_width() {
            return Ok(());
        }
        let count = cells.saturating_sub(self.columns.start);
        // One cell above three or more columns is a title.
        let may_head_labels = may_have_labels && (count > 1 || width == 2);
        let cells_below = width.max(self.fewest_cells.saturating_sub(self.columns.start));
        if may_head_labels && count < cells_below || !spaces && (2..width).contains(&count) {
            return Err(Problem::new(format!(
                "line {line} has fewer cells than the rows below it, so they may have row labels or another separator"
            ))
            .help(REMOVE_LABELS));
        }
        let has_more_names = match spaces {
            true => self.last_heading.is_some_and(|last| last.number == line) && self.has_gaps(heading),
            false => named.end > self.columns.end,
        };
        if has_more_names {
            return Err(Problem::new(format!(
                "line {line} has more cells than the rows below it, so a column may be missing"
            ))
            .help("Write nan or 0 for missing values, or put `# ` before a title."));
        }
        Ok(())
    }

    /// Where spaces separate, a missing value leaves only a wider gap under its heading.
    fn has_gaps(&self, heading: Line) -> bool {
        let words = heading.extent(None).1;
        let aligned_names = heading.text.split("  ").filter(|name| !name.trim().is_empty()).count();
        aligned_names > self.width()
            || words > self.width() && self.rows().all(|row| row.text.split(' ').count() == words)
    }

    fn first_column_is_whole(&self) -> bool {
        self.rows().all(|row| self.cells(row).next().is_some_and(|cell| is_digits(unsigned(cell))))
    }

    /// Only a header shows that an empty column at an edge is no part of the table.
    fn check_margins(&self) -> Result<(), Problem> {
        let margins = (self.columns.start, self.fewest_cells.saturating_sub(self.columns.end));
        let are_borders = self.separator == Some('|') && margins == (1, 1);
        if margins == (0, 0) || are_borders || self.has_header() {
            return Ok(());
        }
        let column = if margins.0 > 0 { 1 } else { self.columns.end + 1 };
        Err(Problem::new(format!("column {column} is empty, so it may hold missing values"))
            .help(FILL_OR_REMOVE))
    }

    /// Where one space separates, a missing value leaves two. Spaces that align columns can look the same.
    fn check_single_spaces(&self) -> Result<(), Problem> {
        let count = |row: Line| row.text.split(' ').count();
        let has_even_gaps = self.separator.is_none()
            && count(self.first_row) > self.width()
            && self.rows().all(|row| count(row) == count(self.first_row) && !row.text.contains('\t'));
        let empty_cells = |row: Line<'a>| row.text.split(' ').map(str::is_empty);
        let columns = |row: Line<'a>, edge: fn(&str) -> usize| {
            row.quoted_cells(None)
                .map(move |cell| cell.as_ptr().addr() - row.text.as_ptr().addr() + edge(cell))
        };
        let line_up = |edge| self.rows().all(|row| columns(row, edge).eq(columns(self.first_row, edge)));
        let are_aligned = || {
            self.rows().all(|row| empty_cells(row).eq(empty_cells(self.first_row)))
                || line_up(|_| 0)
                || line_up(str::len)
        };
        if has_even_gaps && !are_aligned() {
            return Err(Problem::new("each row has a space too many, which may stand for a missing value")
                .help(FILL_OR_REMOVE));
        }
        Ok(())
    }

    /// R quotes row labels, and no numbers.
    fn check_quoted_labels(&self) -> Result<(), Problem> {
        let has_label = |row| {
            let mut cells = self.quoted_cells(row);
            cells.next().is_some_and(|cell| cell.starts_with('"') && is_digits(scan::unquoted(cell)))
                && cells.all(|cell| !cell.starts_with('"'))
        };
        if self.width() > 1 && !self.has_header() && self.rows().all(has_label) {
            return Err(Problem::new("only the first column is quoted, so it may hold row labels")
                .help("Remove that column (row.names=FALSE in R), or its quotes to keep it."));
        }
        Ok(())
    }

    /// A row of missing values is saved as its separators alone, which in one column leaves a blank line.
    fn check_empty_rows(&self) -> Result<(), Problem> {
        let heading = self.last_heading.filter(|heading| heading.number == self.last_title);
        // Spreadsheets leave an empty row below a title, which has one cell where a header has several.
        let is_title = |heading: Line| self.width() > 1 && heading.extent(self.separator).0.len() == 1;
        let above = if heading.is_some_and(is_title) { self.first_row.number } else { self.last_title };
        let top = heading.unwrap_or(self.first_row).number;
        let may_be_row = |line: &Line| match self.separator {
            _ if !line.text.trim().is_empty() => true,
            _ if self.width() == 1 && (top..self.last_row.number).contains(&line.number) => true,
            Some(mark) => line.text.contains(mark),
            // One space between each two cells, or as many as align the columns below a header.
            None => {
                let spaces = line.text.len();
                spaces > 0
                    && (spaces + 1 == self.width() || heading.is_some_and(|it| it.text.len() == spaces))
            }
        };
        match self.lines().filter(|line| line.number > above && line.is_empty()).find(may_be_row) {
            Some(line) => Err(Problem::new(format!(
                "line {} is empty, so it may be a row of missing values",
                line.number
            ))
            .help(FILL_OR_REMOVE)),
            None => Ok(()),
        }
    }

    /// The line that looks like a title may be a row, and the one that looks like a row may be a header.
    fn check_first_row(&self) -> Result<(), Problem> {
        let (line, cause, help) = match self.last_heading.filter(|_| self.has_header()) {
            Some(header) if self.is_mistyped_row(header) => {
                (header, "a title or a row with a mistyped number", "Put `# ` before a title.")
            }
            Some(header) if self.is_row_of_words(header) => (
                header,
                "a second header or a row of missing values",
                "Put `# ` before it, or write nan for each value.",
            ),
            None if self.only_first_row_is_quoted() => (
                self.first_row,
                "data or a header, since no other is quoted",
                "Remove it, or its quotes to keep it.",
            ),
            None if self.has_numbered_columns() => (
                self.first_row,
                "data, or a header that numbers the columns",
                "Remove it (header=False in pandas), or write its 0 as 0.0 to keep it.",
            ),
            _ => return Ok(()),
        };
        Err(Problem::new(format!("line {} could be {cause}", line.number)).help(help))
    }

    fn is_mistyped_row(&self, header: Line<'a>) -> bool {
        self.width() > 1
            && header.number + 1 == self.first_row.number
            && self.cells(header).skip(1).all(may_be_number)
    }

    /// Words such as `failed` directly below a header. Units in brackets are none.
    fn is_row_of_words(&self, line: Line<'a>) -> bool {
        let is_header_above = |above: Line<'a>| {
            above.number + 1 == line.number
                && above.kind() == Kind::Words
                && above.extent(self.separator).0 == self.columns
                && above.text.contains(", ") == line.text.contains(", ")
        };
        self.separator.is_some()
            && self.width() > 1
            && !self.cells(line).all(|cell| cell.starts_with(['(', '[']))
            && self.headings().any(is_header_above)
    }

    fn only_first_row_is_quoted(&self) -> bool {
        let is_quoted = |cell: &str| cell.starts_with('"');
        // Quotes around a decimal comma say nothing.
        self.height > 1
            && self.quoted_cells(self.first_row).all(|cell| is_quoted(cell) && !cell.contains(','))
            && !self.rows().skip(1).flat_map(|row| self.quoted_cells(row)).any(is_quoted)
    }

    /// pandas heads unnamed columns 0, 1, 2, and writes every float with a point, even a whole one.
    fn has_numbered_columns(&self) -> bool {
        if self.height == 1 || self.cells(self.first_row).enumerate().any(|(at, cell)| cell != at.to_string())
        {
            return false;
        }
        let mut has_integer = vec![false; self.width()];
        for (at, cell) in self.rows().skip(1).flat_map(|row| self.cells(row).enumerate()) {
            if cell.ends_with(".0") || cell.ends_with(",0") {
                return true;
            }
            has_integer[at] |= is_digits(unsigned(cell));
        }
        match self.height {
            2 => self.width() > 1 && !has_integer.contains(&true),
            _ => has_integer.contains(&false),
        }
    }
}

fn indent(line: Line) -> usize {
    line.text.len() - line.text.trim_start_matches(' ').len()
}
