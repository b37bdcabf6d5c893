//! Values as tables for a terminal.

use std::fmt::Write;

use mlirplay_values::value::Value;

use super::diagnostics::{BOLD, DIM, harmless};

/// A value with more elements shows only the ends of its long dimensions, as NumPy does.
const SHOWN_WHOLE: usize = 1000;
const ROWS_AT_EACH_END: usize = 8;
const COLUMNS_AT_EACH_END: usize = 4;
const SLICES_AT_EACH_END: usize = 2;
const GAP: &str = "…";

/// Whole lines. Above rank 2 there is a table for each slice.
pub fn render(label: &str, value: &Value, full: bool) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}", harmless(label), harmless(value.ty.text()));
    let shape: Vec<_> = value.shape.iter().map(|&size| size as usize).collect();
    if shape.is_empty() {
        return format!("{text}  {}\n", value.elements.join(""));
    } else if value.elements.is_empty() && !value.cut {
        return format!("{text}  empty, of shape {shape:?}\n");
    }
    text.push('\n');

    let abridge = !full && value.elements.len() > SHOWN_WHOLE;
    let mut abridged = false;
    let mut shown = |count: usize, at_each_end: usize| -> Vec<Option<usize>> {
        if !abridge || count <= 2 * at_each_end + 1 {
            return (0..count).map(Some).collect();
        }
        abridged = true;
        (0..at_each_end).map(Some).chain([None]).chain((count - at_each_end..count).map(Some)).collect()
    };
    let (outer, rows, columns) = match shape[..] {
        [ref outer @ .., rows, columns] => (outer, rows, columns),
        _ => (&[][..], 1, shape[0]),
    };
    // Of a value that was cut, only what is known is laid out.
    let known = value.elements.len();
    let (slice_size, row_size) = (rows.saturating_mul(columns).max(1), columns.max(1));
    let shown_columns = shown(columns.min(known), COLUMNS_AT_EACH_END);
    let shown_rows = shown(rows.min(known.div_ceil(row_size)), ROWS_AT_EACH_END);
    let index = |at: &Option<usize>| at.map_or(GAP.to_owned(), |at| at.to_string());
    for slice in shown(known.div_ceil(slice_size), SLICES_AT_EACH_END) {
        let Some(slice) = slice else {
            _ = writeln!(text, "  {GAP}");
            continue;
        };
        if !outer.is_empty() {
            _ = writeln!(text, "  {DIM}[{}:, :]{DIM:#}", slice_indices(slice, outer));
        }
        let cell = |row: Option<usize>, column: Option<usize>| {
            let at = row.zip(column).map(|(row, column)| slice * slice_size + row * row_size + column);
            at.and_then(|at| value.elements.get(at)).map_or(GAP.to_owned(), String::from)
        };
        let mut lines = vec![(String::new(), shown_columns.iter().map(index).collect())];
        lines.extend(shown_rows.iter().map(|row| {
            let heading = if shape.len() > 1 { index(row) } else { String::new() };
            (heading, shown_columns.iter().map(|&column| cell(*row, column)).collect())
        }));
        write_aligned(&mut text, &lines);
    }
    if value.cut {
        _ = writeln!(text, "  {DIM}of shape {shape:?}, cut after {known} elements (--max-elements){DIM:#}");
    }
    if abridged {
        _ = writeln!(text, "  {DIM}--full shows all {known} elements{DIM:#}");
    }
    text
}

fn slice_indices(mut slice: usize, outer: &[usize]) -> String {
    let mut indices = String::new();
    for &size in outer.iter().rev() {
        indices.insert_str(0, &format!("{}, ", slice % size.max(1)));
        slice /= size.max(1);
    }
    indices
}

/// Each line is a heading and its cells, and the first is all headings.
fn write_aligned(text: &mut String, lines: &[(String, Vec<String>)]) {
    let length = |cell: &String| cell.chars().count();
    let heading_width = lines.iter().map(|(heading, _)| length(heading)).max().unwrap_or(0);
    let width = |column: usize| lines.iter().map(|(_, cells)| length(&cells[column])).max().unwrap_or(0);
    let widths: Vec<_> = (0..lines[0].1.len()).map(width).collect();
    for (at, (heading, cells)) in lines.iter().enumerate() {
        let row: String =
            cells.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:>width$}")).collect();
        let style = if at == 0 { DIM } else { anstyle::Style::new() };
        _ = writeln!(text, "  {DIM}{heading:>heading_width$}{DIM:#}{style}{row}{style:#}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iota(shape: &[u64], count: usize, full: bool) -> String {
        let elements = (0..count).map(|at| at.to_string()).collect();
        let value = Value::new("T", shape.to_vec(), elements);
        anstream::adapter::strip_str(&render("x", &value, full)).to_string()
    }

    #[test]
    fn every_rank_has_a_layout() {
        assert_eq!(iota(&[], 1, false), "x  T  0\n");
        assert_eq!(iota(&[2, 0], 0, false), "x  T  empty, of shape [2, 0]\n");
        assert_eq!(iota(&[2], 2, false), "x  T\n    0  1\n    0  1\n");
        assert_eq!(iota(&[2, 2], 4, false), "x  T\n     0  1\n  0  0  1\n  1  2  3\n");
        assert!(iota(&[2, 3, 1, 2], 12, false).ends_with("  [1, 2, :, :]\n      0   1\n  0  10  11\n"));
    }

    #[test]
    fn a_large_value_shows_its_corners_and_says_so() {
        let text = iota(&[100, 100], 10_000, false);
        assert!(text.ends_with(
            "  99  9900  9901  9902  9903  …  9996  9997  9998  9999\n  --full shows all 10000 elements\n"
        ));
        assert_eq!(iota(&[100, 100], 10_000, true).lines().count(), 102);
    }

    #[test]
    fn a_cut_value_invents_nothing() {
        assert!(
            iota(&[1 << 40, 2], 3, true)
                .contains("  1  2  …\n  of shape [1099511627776, 2], cut after 3 elements")
        );
        assert!(iota(&[2, 2], 0, true).contains("cut after 0 elements"));
    }
}
