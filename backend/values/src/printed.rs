//! Finds what `printMemref*` printed in a program's output, so that it can be shown as a table.

use std::ops::Range;

use crate::arguments::MAX_RANK;
use crate::cell::product;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// The bytes of the output, from the start of the heading to the last bracket.
    pub range: Range<usize>,
    /// The output does not name the element type, so this has the widest one that its numbers could have.
    pub value: Value,
}

/// Every complete printout, in order. One that is cut off or garbled is left as text.
pub fn memrefs(stdout: &str) -> Vec<Printed> {
    let headings: Vec<_> = stdout.match_indices("base@ = ").map(|(at, _)| at).collect();
    let ends = headings.iter().skip(1).copied().chain([stdout.len()]);
    let printed = |(&at, end): (&usize, usize)| {
        let (value, rest) = printout(&stdout[at..end])?;
        let before = &stdout[..at];
        let label = ["Unranked Memref ", "Memref ", "Unranked MemRef ", "MemRef "].into_iter();
        let start = label.filter_map(|label| before.strip_suffix(label)).map(str::len).min()?;
        Some(Printed { range: start..end - rest.len(), value })
    };
    headings.iter().zip(ends).filter_map(printed).collect()
}

/// The value, and the text after it.
fn printout(text: &str) -> Option<(Value, &str)> {
    let (heading, rest) = text.split_once('\n')?;
    let sizes = heading.trim_end().strip_suffix("data =")?.split_once("sizes = [")?.1.split_once(']')?.0;
    let sizes = sizes.split(',').map(str::trim).filter(|size| !size.is_empty());
    let mut shape: Vec<u64> = sizes.map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let mut depth = 0;
    let closes = |c| {
        depth += i64::from(c == '[') - i64::from(c == ']');
        depth == 0
    };
    let (data, rest) = rest.split_at(rest.strip_prefix('[').and(rest.find(closes))? + 1);
    let words =
        data.split(|c: char| "[](),".contains(c) || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers: Vec<_> = words.map(|word| if word == "-nan" { "nan" } else { word }).collect();
    if shape.len() > MAX_RANK || numbers.iter().any(|word| word.parse::<f64>().is_err()) {
        return None;
    }
    let scalar =
        if numbers.iter().all(|word| word.parse::<i64>().is_ok() && *word != "-0") { "i64" } else { "f64" };
    let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
    // Vectors are printed with a space after each comma, and complex numbers without.
    let first = data.split_once('(').and_then(|(_, rest)| rest.split_once(')')).map(|(first, _)| first);
    let (element, elements): (_, Vec<_>) = match first {
        Some(first) if first.contains(',') && !first.contains(' ') => (
            "complex<f64>".to_owned(),
            numbers.chunks(2).map(|pair| format!("({})", pair.join(","))).collect(),
        ),
        _ => {
            let lanes = first.map(|_| numbers.len() as u64 / product(&shape).max(1));
            shape.extend(lanes);
            let element = lanes.map_or(scalar.to_owned(), |lanes| format!("vector<{lanes}x{scalar}>"));
            (element, numbers.into_iter().map(str::to_owned).collect())
        }
    };
    let value = Value::new(format!("memref<{sizes}{element}>").as_str(), shape, elements.into());
    value.is_whole().then_some((value, rest))
}
