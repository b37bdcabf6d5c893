//! A shared snippet as a forum post.

use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::request::RunRequest;
use mlirplay_values::arguments;
use mlirplay_values::compare::{self, Tolerance, same_value};
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Function;
use mlirplay_values::value::Value;

use crate::results::groups::gather;
use crate::state::{Run, VariantRun};
use crate::table::Plane;
use crate::words;

const MOST_ROWS: usize = 16;
const MOST_COLUMNS: usize = 12;
const LONGEST_QUOTE: usize = 2000;

/// The source, the call or the caller with its options, what the sharer's own `run` gave on each target, and the link.
pub fn post(run: &Run, function: Option<&Function>, link: &str, toolchain: &str) -> String {
    let request = &*run.request;
    let function = function.filter(|_| request.caller.is_none());
    let args = request.args.clone().or_else(|| function.map(arguments::made_up)).unwrap_or_default();
    let mut blocks = vec![fenced("mlir", &request.source)];
    if let Some(pipeline) = &request.options.pipeline {
        let heading = if request.options.finish { "Pipeline, finished automatically:" } else { "Pipeline:" };
        blocks.extend([heading.to_owned(), fenced("text", pipeline)]);
    }
    if let Some(caller) = &request.caller {
        blocks.extend(["Caller:".to_owned(), fenced(caller.language.name(), &caller.source)]);
    }
    let options = words::options(request);
    blocks.extend((!options.is_empty()).then(|| format!("Options: {}", options.join(", "))));
    if let Some(function) = function {
        let passed = function
            .arguments
            .iter()
            .zip(&args)
            .map(|(slot, text)| format!("{} = {}", slot.name, shortened(text)));
        let call = format!("@{}({})", function.name, passed.collect::<Vec<_>>().join(", "));
        blocks.extend(["Call:".to_owned(), fenced("text", &call)]);
    }
    for (targets, run) in gather(run.variants.iter().map(|run| (run.target, run)), |a, b| agree(a, b)) {
        let ending = match run.status {
            Some(status) => format!(" {}", words::ending(status, &run.verification)),
            None => " did not finish".to_owned(),
        };
        blocks.push(format!("**On {}:**{ending}", words::targets(&targets)));
        blocks.extend(run.diagnostics.iter().map(|it| fenced("text", &diagnostic(it, request))));
        blocks
            .extend(run.results.iter().enumerate().map(|(at, value)| table(&format!("result {at}"), value)));
        if let Some(reference) = run.reference.as_ref().filter(|_| run.is_miscompiled()) {
            let results = reference.results.iter().enumerate();
            blocks.extend(results.map(|(at, value)| table(&format!("result {at} of the reference"), value)));
        }
        let slots = function.iter().flat_map(|function| &function.arguments);
        for ((slot, text), after) in slots.zip(&args).zip(&run.arguments) {
            let before = arguments::value(slot, text, Abi::of(run.target), &Limits::default());
            if after.changed || !before.is_ok_and(|before| same_value(&before, after)) {
                blocks.push(table(&format!("`{}` after the call", slot.name), after));
            }
        }
        for (heading, text) in [("Output:", &run.stdout), ("Standard error:", &run.stderr)] {
            if !text.is_empty() {
                blocks.extend([heading.to_owned(), fenced("text", &shortened(text))]);
            }
        }
    }
    blocks.push(format!("[Run it in mlirplay]({link}) ({toolchain})\n"));
    blocks.join("\n\n")
}

fn agree(a: &VariantRun, b: &VariantRun) -> bool {
    (a.status, &a.results, &a.arguments, &a.diagnostics)
        == (b.status, &b.results, &b.arguments, &b.diagnostics)
        && a.verification.summary() == b.verification.summary()
        && compare::same_output(&a.stdout, &b.stdout, Tolerance::EXACT)
        && compare::same_output(&a.stderr, &b.stderr, Tolerance::EXACT)
}

/// A post's code has no line numbers, so the line is quoted.
fn diagnostic(diagnostic: &Diagnostic, request: &RunRequest) -> String {
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let mut text = format!("{severity}: {}", shortened(&diagnostic.message));
    if let Some(line) = diagnostic.line {
        let (place, source) = match &request.caller {
            Some(caller) if diagnostic.is_in_caller() => ("caller, line", &caller.source),
            _ => ("line", &request.source),
        };
        let code = source.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default();
        text += &format!("\n{place} {line}: {}", shortened(code.trim()));
    }
    text.extend(diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")));
    text
}

fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

/// The fence is longer than any run of backticks in the text, so that the text cannot end it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn table(name: &str, value: &Value) -> String {
    let heading = format!("{name}: `{}`", value.ty.text().replace(['`', '\n'], " "));
    let plane = Plane::new(value, &[]);
    if plane.length == 0 || value.shape.is_empty() {
        return format!(
            "{heading} {}",
            value.elements.get(0).map_or("(no elements)".to_owned(), |only| format!("= {only}"))
        );
    }
    let (rows, columns) = (plane.rows().min(MOST_ROWS), plane.columns.min(MOST_COLUMNS));
    let line = |label: String, cell: &dyn Fn(usize) -> String| {
        let cells: Vec<_> =
            plane.has_row_labels().then_some(label).into_iter().chain((0..columns).map(cell)).collect();
        format!("\n| {} |", cells.join(" | "))
    };
    let mut text = heading + "\n";
    text += &line(String::new(), &|column| plane.column_label(column));
    text += &line("--:".to_owned(), &|_| "--:".to_owned());
    for row in 0..rows {
        let cell = |column| {
            plane.position(row, column).map(|at| value.elements.at(at).into_owned()).unwrap_or_default()
        };
        text += &line(format!("**{}**", plane.row_label(row)), &cell);
    }
    if value.cut || rows * columns < value.elements.len() {
        text +=
            &format!("\n\nThat is the start of {} elements; the link has more.", words::shape(&value.shape));
    }
    text
}
