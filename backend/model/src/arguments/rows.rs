//! Rows as spreadsheets copy them and CSV files hold them.

use std::borrow::Cow;

use super::error::{Problem, quoted};
use super::literal::{Literal, Outline, Reader};
use super::numbers::Source;
use super::scan;
use crate::number::Format;
use crate::spelling::nearest;
use crate::types::Scalar;

/// What programs write for a missing value. A first row of these is a gap in the data, not a header.
const GAPS: [&str; 9] = ["na", "n/a", "#n/a", "null", "none", "#value!", "#div/0!", "#num!", "#ref!"];

impl Reader<'_> {
    /// Titles and a header above the numbers are skipped, and so are empty rows and margins.
    pub fn rows(&self, text: &str) -> Result<Literal, Problem> {
        let lines = || numbered_lines(text).filter(|(_, line)| line.contains(|c| !is_filler(c)));
        // Text without any number is read too, so that the error names its first word.
        let titles = lines().position(|(_, line)| !is_title(line)).unwrap_or(0);
        let body = || lines().skip(titles);
        let separator =
            ['\t', ';', ',', '|'].into_iter().filter(|&mark| text.contains(mark)).find(|&separator| {
                body().any(|(_, line)| scan::split(line, |c| c == separator).nth(1).is_some())
            });
        let margin = body().map(|(_, line)| empty_cells(line, separator)).min().unwrap_or(0);
        if let Some((_, header)) = lines().take(titles).last()
            && empty_cells(header, separator) > margin
        {
            return Err(Problem::new("the first column has no heading, so it may hold row labels")
                .help("Remove that column (in pandas, with index=False), or remove the header."));
        }
        // Where commas separate, only a quoted cell can hold one.
        let telltale = if separator == Some(',') { '"' } else { ',' };
        let decimal_comma =
            body().any(|(_, line)| line.contains(telltale) && cells(line, separator).any(has_decimal_comma));
        if decimal_comma && separator == Some(';') && body().count() == 1 {
            return Err(Problem::new("with both `,` and `;` on one line, `;` could end a row or a number")
                .help("Put each row on its own line, and write decimals with a point."));
        }

        let (mut numbers, mut rows, mut columns) = (self.numbers(), 0, None);
        for (line_number, line) in body() {
            let mut length = 0;
            for cell in cells(line.trim_end_matches(is_margin), separator).skip(margin) {
                length += 1;
                let read =
                    self.plain(cell, decimal_comma).and_then(|cell| self.push_listed(&cell, &mut numbers));
                read.map_err(|problem| match text.trim() == cell {
                    true => problem,
                    false => problem.at(format!("line {line_number}, column {}", length + margin as u64)),
                })?;
            }
            let before = *columns.get_or_insert(length);
            if before != length {
                return Err(Problem::new(format!(
                    "the rows are ragged: line {line_number} has length {length}, where those before it have {before}"
                )));
            }
            rows += 1;
        }
        Ok(match (rows, columns) {
            (_, None | Some(0)) => return Err(Problem::new("no value is given")),
            (1, Some(1)) if titles == 0 => {
                Literal { source: Source::Uniform(numbers), outline: Outline::Open }
            }
            (_, Some(columns)) => {
                Literal { source: Source::Listed(numbers), outline: Outline::Table(rows, columns) }
            }
        })
    }

    /// A cell with a decimal point and no grouping.
    fn plain<'a>(&self, cell: &'a str, decimal_comma: bool) -> Result<Cow<'a, str>, Problem> {
        if cell.is_empty() {
            Err(Problem::new("the cell is empty").help("Write 0 or nan for a missing value."))
        } else if self.cell.complex && cell.starts_with('(') || !cell.contains([',', '.']) {
            Ok(cell.into())
        } else if decimal_comma && !cell.contains('.') {
            Ok(cell.replace(',', ".").into())
        } else if decimal_comma || cell.contains(',') {
            Err(Problem::new(format!("{} could have a decimal mark or a thousands separator", quoted(cell)))
                .help("Save the numbers with a decimal point and without grouping."))
        } else {
            Ok(cell.into())
        }
    }
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

fn is_margin(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
}

fn is_filler(c: char) -> bool {
    is_margin(c) || c == '"'
}

/// Without a separator, any run of spaces is one.
fn cells(line: &str, separator: Option<char>) -> impl Iterator<Item = &str> {
    let pieces = scan::split(line, move |c| c == separator.unwrap_or(' '));
    pieces.filter(move |piece| separator.is_some() || !piece.is_empty()).map(scan::unquoted)
}

fn empty_cells(line: &str, separator: Option<char>) -> usize {
    cells(line, separator).take_while(|cell| cell.is_empty()).count()
}

/// No cell is a number, or even a mistyped or missing one.
fn is_title(line: &str) -> bool {
    let is_data = |cell: &str| {
        let word = cell.split_whitespace().next().unwrap_or_default().to_lowercase();
        word.starts_with(|c: char| c.is_ascii_digit() || "+-−.([$€£".contains(c))
            || Format::widest(Scalar::F64).parse(&word).is_ok()
            || GAPS.contains(&word.as_str())
            || ["true", "false"].contains(&word.as_str())
            || nearest(&word, ["true", "false"]).is_some()
    };
    let mut cells = scan::split(line, |c| matches!(c, '\t' | ';' | ',' | '|')).map(scan::unquoted);
    let first = cells.find(|cell| !cell.is_empty()).unwrap_or_default();
    first.starts_with("# ") || !is_data(first) && !cells.any(is_data)
}

/// `1,5` has one, while `1,500` could be fifteen hundred.
fn has_decimal_comma(cell: &str) -> bool {
    let Some((whole, fraction)) = cell.trim_start_matches(['-', '−', '+']).split_once(',') else {
        return false;
    };
    let could_group = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    whole.bytes().all(|byte| byte.is_ascii_digit()) && !fraction.contains([',', '.']) && !could_group
}
