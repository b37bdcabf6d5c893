//! Rows as spreadsheets copy them and CSV files hold them.
//!
//! Titles, a header and blank lines are skipped. Whatever else may be data, or may be no data, is refused unless
//! the argument's type leaves only one reading.

mod ambiguity;
mod decimal_mark;
mod line;
mod table;

pub use line::SHAPE_COMMENT;

use super::error::Problem;
use super::literal::{Literal, Outline};
use super::numbers::{Contents, Numbers};
use super::reader::Reader;
use super::scan;
use decimal_mark::DecimalMark;
use line::{Kind, lines};
use table::Table;

impl Reader<'_> {
    pub fn rows(&self, text: &str) -> Result<Literal, Problem> {
        let (mut shape, mut has_rows) = (None, false);
        for line in lines(text, self.cancellation) {
            shape = shape.or(line.stated_shape());
            has_rows = line.kind() == Kind::Data;
            if has_rows {
                break;
            }
        }
        let literal = match shape {
            None => self.table(text, self.wanted),
            Some(shape) if !has_rows && shape.contains(&0) => {
                Ok(Literal { source: Contents::Listed(self.numbers()), outline: Outline::Stated(shape) })
            }
            Some(_) if !has_rows => Err(Problem::new("it states a shape, but has no rows")),
            // The stated shape settles whatever a static type would.
            Some(shape) => {
                let wanted: Vec<_> = shape.iter().copied().map(Some).collect();
                self.table(text, Some(&wanted)).and_then(|table| table.stating(shape))
            }
        };
        // If the lines stopped early, neither the value nor an error means anything.
        self.cancellation.check()?;
        literal
    }

    fn table(&self, text: &str, wanted: Option<&[Option<u64>]>) -> Result<Literal, Problem> {
        let table =
            Table::find(text, wanted, self.cancellation).ok_or_else(|| Problem::new("no value is given"))?;
        // These faults would otherwise show up as a bad cell or a ragged row, which hides their cause.
        table.check_first_heading()?;
        table.check_split_numbers()?;
        let numbers = self.table_numbers(&table, text.trim())?;
        table.check_nothing_is_dropped_or_added()?;
        Ok(match (table.height, table.width() as u64) {
            (1, 1) if !table.has_title() => {
                Literal { source: Contents::Uniform(numbers), outline: Outline::Open }
            }
            (rows, columns) => {
                Literal { source: Contents::Listed(numbers), outline: Outline::Table(rows, columns) }
            }
        })
    }

    fn table_numbers(&self, table: &Table, whole_text: &str) -> Result<Numbers, Problem> {
        let mark = DecimalMark::of(table)?;
        let (mut numbers, mut first_length) = (self.numbers(), None);
        for row in table.rows() {
            let mut length = 0;
            for cell in table.cells(row) {
                length += 1;
                let read = match cell {
                    "" => Err(Problem::new("the cell is empty").help("Write 0 or nan for a missing value.")),
                    // A comma between parentheses parts a complex number.
                    _ if cell.ends_with(')') && (self.cell.complex || scan::call(cell).is_some()) => {
                        self.push_listed(cell, &mut numbers)
                    }
                    _ => mark.plain(cell).and_then(|cell| self.push_listed(&cell, &mut numbers)),
                };
                read.map_err(|problem| match whole_text == cell {
                    true => problem,
                    false => problem
                        .at(format!("line {}, column {}", row.number, table.columns.start + length))
                        .or_help(CELL_HELP),
                })?;
            }
            let before = *first_length.get_or_insert(length);
            if before != length {
                return Err(Problem::new(format!(
                    "the rows are ragged: line {} has length {length}, where those before it have {before}",
                    row.number
                ))
                .help("Write 0 or nan for a missing value, and remove row labels or a header of numbers."));
            }
        }
        Ok(numbers)
    }
}

const CELL_HELP: &str = "A cell holds one number, without a unit or grouping. Remove row labels, and put `# ` \
                         before a title.";
