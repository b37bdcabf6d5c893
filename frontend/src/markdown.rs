//! A shared snippet as a forum post.

use mlirplay_model::arguments;
use mlirplay_model::compare::{self, Tolerance, same_value};
use mlirplay_model::event::Status;
use mlirplay_model::layout::Abi;
use mlirplay_model::limits::Limits;
use mlirplay_model::signature::Function;
use mlirplay_model::snippet::{Outcome, Share};
use mlirplay_model::value::Value;

use crate::results::groups::gather;
use crate::table::Plane;
use crate::words;

const MOST_ROWS: usize = 16;
const MOST_COLUMNS: usize = 12;
const LONGEST_QUOTE: usize = 2000;

/// The source, the call, what it gave, and the link.
pub fn post(share: &Share, function: Option<&Function>, link: &str) -> String {
    let (request, outcomes) = (&share.request, &share.recorded.outcomes);
    let args =
        request.args.as_ref().or_else(|| outcomes.iter().find_map(|outcome| outcome.made_up_args.as_ref()));
    let args = args.map_or(&[][..], Vec::as_slice);
    let mut blocks = vec![fenced("mlir", &request.source)];
    if let Some(pipeline) = &request.pipeline {
        blocks.extend(["Pipeline:".to_owned(), fenced("text", pipeline)]);
    }
    if let Some(function) = function {
        let passed = function
            .arguments
            .iter()
            .zip(args)
            .map(|(slot, text)| format!("{} = {}", slot.name, shortened(text)));
        let call = format!("@{}({})", function.name, passed.collect::<Vec<_>>().join(", "));
        blocks.extend(["Call:".to_owned(), fenced("text", &call)]);
    }
    for (targets, outcome) in
        gather(outcomes.iter().map(|outcome| (outcome.target, outcome)), |a, b| agree(a, b))
    {
        let status = if outcome.status == Status::Ok {
            String::new()
        } else {
            format!(" {}", words::status(outcome.status))
        };
        blocks.push(format!("**On {}:**{status}", words::targets(&targets)));
        blocks.extend(outcome.error().map(|error| fenced("text", &error.message)));
        blocks.extend(
            outcome.results.iter().enumerate().map(|(at, value)| table(&format!("result {at}"), value)),
        );
        let slots = function.iter().flat_map(|function| &function.arguments);
        for ((slot, text), after) in slots.zip(args).zip(&outcome.arguments) {
            let before = arguments::value(slot, text, Abi::of(outcome.target), &Limits::default());
            if after.changed || !before.is_ok_and(|before| same_value(&before, after)) {
                blocks.push(table(&format!("`{}` after the call", slot.name), after));
            }
        }
        if !outcome.stdout.is_empty() {
            blocks.push(fenced("text", &shortened(&outcome.stdout)));
        }
    }
    blocks.push(format!("[Run it in mlirplay]({link}) ({})\n", share.recorded.toolchain));
    blocks.join("\n\n")
}

fn agree(a: &Outcome, b: &Outcome) -> bool {
    (a.status, &a.results, &a.arguments, a.error()) == (b.status, &b.results, &b.arguments, b.error())
        && compare::same_output(&a.stdout, &b.stdout, Tolerance::EXACT)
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
    let heading = format!("{name}: `{}`", value.ty.replace(['`', '\n'], " "));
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
