//! What comes along when a program is copied from a post, a chat or a listing.

use std::ops::Range;

use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};

use crate::source::SourceText;

/// The error with a fix, if the source has a Markdown fence or line numbers.
pub fn explain(error: &Diagnostic, source: &SourceText) -> Option<Diagnostic> {
    let (help, title, removed) = match (outside_fences(source), line_numbers(source)) {
        (Some(removed), _) => {
            ("The code is inside a Markdown fence, which is no MLIR.", "Keep only the code", removed)
        }
        (_, Some(removed)) => {
            ("Each line starts with its number, which is no MLIR.", "Remove the line numbers", removed)
        }
        _ => return None,
    };
    let edit = |Range { start, end }| Edit { start, end, text: String::new() };
    let fix = Fix {
        title: title.to_owned(),
        field: FixedField::Source,
        edits: removed.into_iter().map(edit).collect(),
    };
    Some(error.clone().with_help(help.to_owned()).with_fix(fix))
}

/// Each line with its end, and where it lies.
fn lines<'a>(source: &SourceText<'a>) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    let text = source.text.trim_start_matches('\u{feff}');
    let mut end = source.text.len() - text.len();
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len()..end, line)
    })
}

/// All but the blocks that hold a function, or but the first block if none does. A post may have a command in another.
fn outside_fences(source: &SourceText) -> Option<Vec<Range<usize>>> {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let (text, fences) =
        (source.text, lines(source).filter(|(_, line)| is_fence(line)).map(|(bytes, _)| bytes));
    let mut fences: Vec<_> = fences.collect();
    if fences.len() % 2 == 1 {
        // The selection has missed the fence at one end.
        let has_code_above = text[..fences[0].start].contains("func");
        fences.insert(
            if has_code_above { 0 } else { fences.len() },
            if has_code_above { 0..0 } else { text.len()..text.len() },
        );
    }
    let blocks: Vec<_> = fences.chunks(2).map(|pair| pair[0].end..pair[1].start).collect();
    let mut kept: Vec<_> = blocks
        .iter()
        .filter(|&block| text[block.clone()].contains("func") && text[block.clone()].contains('@'))
        .collect();
    if kept.is_empty() {
        kept.push(blocks.first()?);
    }
    let starts = [0].into_iter().chain(kept.iter().map(|block| block.end));
    let ends = kept.iter().map(|block| block.start).chain([text.len()]);
    Some(starts.zip(ends).map(|(start, end)| start..end).collect())
}

/// `None` unless every line that is not empty starts with a number greater than the last.
fn line_numbers(source: &SourceText) -> Option<Vec<Range<usize>>> {
    let (mut last, mut numbers) = (None, Vec::new());
    for (bytes, line) in lines(source).filter(|(_, line)| !line.trim().is_empty()) {
        let digits = line.trim_start();
        let rest = digits.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number: u64 =
            digits[..digits.len() - rest.len()].parse().ok().filter(|&number| Some(number) > last)?;
        let rest = rest.trim_start_matches(' ').strip_prefix(['|', '│', ':', '.', '→']).unwrap_or(rest);
        last = Some(number);
        numbers.push((bytes.end - rest.len(), bytes.start, rest));
    }
    // The gap after the numbers goes too, and the indentation stays.
    let gap = |rest: &str| rest.len() - rest.trim_start_matches([' ', '\t']).len();
    let least =
        numbers.iter().filter(|(.., rest)| !rest.trim().is_empty()).map(|(.., rest)| gap(rest)).min()?;
    Some(numbers.into_iter().map(|(end, start, rest)| start..end + gap(rest).min(least)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(text: &str) -> Option<String> {
        explain(&Diagnostic::error(""), &SourceText::new(text))?.fix?.apply(text)
    }

    const CODE: &str = "func.func @f() {\n\n  return\n}\n";

    #[test]
    fn only_the_code_of_a_post_stays() {
        for post in [
            format!("```mlir\n{CODE}```"),
            format!("I ran\n```sh\nmlir-opt x\n```\non\n```\n{CODE}```\r\nWhy?"),
            format!("~~~\n{CODE}"),
            format!("{CODE}```\n"),
        ] {
            assert_eq!(fixed(&post).as_deref(), Some(CODE), "{post}");
        }
    }

    #[test]
    fn line_numbers_go_and_indentation_stays() {
        for separator in ["  ", "\t", " | ", ": ", "."] {
            let numbered =
                |(number, line)| format!("{}\n", format!("{number:>4}{separator}{line}").trim_end());
            assert_eq!(
                fixed(&(8..).zip(CODE.lines()).map(numbered).collect::<String>()).as_deref(),
                Some(CODE)
            );
        }
        assert_eq!(fixed("%c = arith.constant dense<[\n1,\n2]>"), None);
    }
}
