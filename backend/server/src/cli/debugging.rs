//! The interpreter's views as text: what each line computed, and what each stage gives.

use std::fmt::Write;

use mlirplay_api::debugging::StageResults;
use mlirplay_api::snippet::HeaderSpan;
use mlirplay_values::trace::{TracedValue, ValueTrace};

use super::diagnostics::harmless;
use super::table;

/// A line for each value. Those that led to a fault get a table too, and with `full` all do.
pub fn values(trace: &ValueTrace, header: &HeaderSpan, full: bool) -> String {
    let line = |line: u32| header.file_line(line);
    let name_width = trace.values.iter().map(|value| value.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for value in &trace.values {
        let times = (value.count > 1).then(|| format!("computed {} times", value.count));
        let notes = [
            Some(value.last.ty.to_string()),
            times,
            value.freed.then(|| "freed".to_owned()),
            value.origin.clone(),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        _ = writeln!(
            text,
            "{:>4}  {:name_width$} = {}  ({notes})",
            line(value.line),
            value.name,
            value.brief()
        );
    }
    let mut say = |words: &str, lines: Option<String>| {
        lines.into_iter().for_each(|it| _ = writeln!(text, "{words} {it}"))
    };
    say(
        "never ran:",
        (!trace.unreached.is_empty()).then(|| ranges(trace.unreached.iter().map(|&it| line(it)))),
    );
    for (words, at) in [
        ("the first infinity:", trace.first_inf),
        ("the first NaN:", trace.first_nan),
        ("the fault:", trace.fault_line),
    ] {
        say(words, at.map(|at| format!("line {}", line(at))));
    }
    trace.remark.iter().for_each(|remark| _ = writeln!(text, "{remark}"));
    let mut text = harmless(&text).into_owned();
    let has_table = |value: &&TracedValue| value.led_to_fault || full && !value.last.shape.is_empty();
    for value in trace.values.iter().filter(has_table) {
        let role = if value.led_to_fault { ", which led to the fault" } else { "" };
        text +=
            &table::render(&format!("{} on line {}{role}", value.name, line(value.line)), &value.last, full);
    }
    text
}

/// `lines 3-5, 9`
fn ranges(lines: impl Iterator<Item = u32>) -> String {
    let lines: Vec<u32> = lines.collect();
    let spell = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = lines.chunk_by(|a, b| a + 1 == *b).map(spell).collect();
    format!("line{} {}", if lines.len() > 1 { "s" } else { "" }, runs.join(", "))
}

pub fn stage_results(results: &StageResults) -> String {
    let mut text = String::new();
    for (at, result) in results.stages.iter().enumerate() {
        let is_new = result.got.is_some()
            || results.stages[..at].last().is_none_or(|before| before.detail != result.detail);
        let mark = if Some(result.stage) == results.culprit { ", the first that is wrong" } else { "" };
        _ = writeln!(text, "{:>4}  {}: {}{mark}", result.stage, result.pass, result.agreement.words());
        if let Some(detail) = result.detail.as_ref().filter(|_| is_new || !mark.is_empty()) {
            _ = writeln!(text, "        {detail}");
        }
    }
    text + results.remark.as_deref().unwrap_or_default()
}
