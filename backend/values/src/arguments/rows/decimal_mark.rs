//! Tells a decimal mark from a thousands separator, and both from a separator of cells.

use std::borrow::Cow;

use super::table::Table;
use crate::arguments::error::{Problem, quoted};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// No cell shows which it is, so neither may occur.
    Unknown,
}

impl DecimalMark {
    pub fn of(table: &Table) -> Result<Self, Problem> {
        let shows = |mark| {
            let rows = table.rows().filter(|row| row.text.contains(mark));
            rows.flat_map(|row| table.cells(row)).any(|cell| is_decimal_mark(mark, cell))
        };
        // Where commas separate, only a quoted cell can hold one.
        let may_hold_comma = table.separator != Some(',') || table.rows().any(|row| row.text.contains('"'));
        let comma = may_hold_comma && shows(',');
        let semicolons = table.separator == Some(';');
        let is_one_line = table.height == 1 || table.width() == 1;
        if comma && semicolons && is_one_line && !table.is_declared && !table.has_header() {
            return Err(Problem::new("with both `,` and `;` on one line, `;` could end a row or a number")
                .help("Put each row on its own line without `;`, and write decimals with a point."));
        }
        Ok(match comma {
            true => Self::Comma,
            // Semicolons are usual where 1.500 is fifteen hundred.
            false if semicolons && !shows('.') => Self::Unknown,
            false => Self::Point,
        })
    }

    /// The cell with a decimal point and no grouping.
    pub fn plain(self, cell: &str) -> Result<Cow<'_, str>, Problem> {
        match (self, cell.contains(','), cell.contains('.')) {
            (_, false, false) | (Self::Point, false, true) => Ok(cell.into()),
            (Self::Comma, true, false) => Ok(cell.replace(',', ".").into()),
            _ if !cell.contains(|c: char| c.is_ascii_digit()) => Ok(cell.into()),
            _ => Err(Problem::new(format!(
                "{} could have a decimal mark or a thousands separator",
                quoted(cell)
            ))
            .help("Save the numbers with commas between them, a decimal point and no grouping.")),
        }
    }
}

/// The comma of `1,5` is one, while `1,500` could be fifteen hundred.
fn is_decimal_mark(mark: char, cell: &str) -> bool {
    let Some((whole, fraction)) = unsigned(cell).split_once(mark) else { return false };
    let could_group = is_grouped(unsigned(cell), mark) && !whole.starts_with('0');
    (whole.is_empty() || is_digits(whole)) && !fraction.contains([',', '.']) && !could_group
}

/// Whether a whole line reads as one number in some locale, as `1,5`, `1.234,5` and `1 234` do.
pub fn could_be_one_number(line: &str) -> bool {
    let number = unsigned(line.trim());
    let is_whole = |text: &str, decimal_mark| {
        is_digits(text)
            || [',', '.', ' '].into_iter().any(|it| Some(it) != decimal_mark && is_grouped(text, it))
    };
    let has_fraction = |mark| {
        number.rsplit_once(mark).is_some_and(|(whole, fraction)| {
            let digits = fraction.split(['e', 'E']).next().unwrap_or_default();
            is_whole(whole, Some(mark)) && is_digits(digits) && fraction.parse::<f64>().is_ok()
        })
    };
    is_whole(number, None) || has_fraction(',') || has_fraction('.')
}

fn is_grouped(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(first, rest)| {
        first.len() <= 3 && is_digits(first) && rest.split(mark).all(|it| it.len() == 3 && is_digits(it))
    })
}

pub fn unsigned(cell: &str) -> &str {
    cell.trim_start_matches(crate::number::MINUS_SIGNS).trim_start_matches('+')
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
