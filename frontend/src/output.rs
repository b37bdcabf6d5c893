//! What the program printed, with its memrefs as tables.

use std::rc::Rc;

use mlirplay_targets::Target;
use mlirplay_values::compare::{self, Tolerance};
use mlirplay_values::printed::{self, Printed};
use yew::prelude::*;

use crate::results::Downloads;
use crate::results::groups::gather;
use crate::state::{VariantRun, use_store};
use crate::table::{Look, ValueTable};
use crate::widgets::{CopyButton, Listing, Menu, Segmented};
use crate::words;

/// Longer text goes into a listing, which lays out only the lines in sight.
const LONGEST_PLAIN: usize = 1 << 15;
const MOST_TABLES: usize = 100;

#[component]
pub fn Output() -> Html {
    let store = use_store();
    let run = store.shown();
    let printed = run.variants.iter().filter(|target| target.has_printed());
    let printed: Vec<_> = printed.map(|run| (run.target, (run.stdout.clone(), run.stderr.clone()))).collect();
    let groups = use_memo(printed, |printed| {
        let same = |a: &str, b: &str| a == b || compare::same_output(a, b, Tolerance::EXACT);
        gather(printed.iter().cloned(), |a, b| same(&a.0, &b.0) && same(&a.1, &b.1))
    });
    // It stands in until compiled code has printed, and stays beside output that is wrong.
    let shows_reference = |run: &&Rc<VariantRun>| run.is_miscompiled() || groups.is_empty();
    let distinct =
        |run: &Rc<VariantRun>| Some(run.distinct_reference()?.stdout.clone()).filter(|it| *it != run.stdout);
    let reference = run.variants.iter().filter(shows_reference).find_map(distinct);
    if groups.is_empty() && run.request.caller.is_some() {
        return html!(<p class="empty">{ "Nothing was printed." }</p>);
    }
    if groups.is_empty() && reference.is_none() {
        return html!(
            <p class="empty">
                { "Nothing was printed. Try " }
                <code>{ "vector.print" }</code>
                { " or " }
                <code>{ "printMemrefF32" }</code>
                { "." }
            </p>
        );
    }
    let is_growing = run.is_running();
    let printout = |(targets, (stdout, stderr)): &(Vec<Target>, (Rc<String>, Rc<String>))| {
        html! {
            <Printout
                whose={words::targets(targets)}
                stdout={stdout.clone()}
                stderr={stderr.clone()}
                {is_growing}
                look={store.preferences.look}
            />
        }
    };
    let look = store.preferences.look;
    let reference = reference.map(|stdout| html!(<Printout whose="reference" {stdout} stderr={Rc::<String>::default()} {is_growing} {look} />));
    groups.iter().map(printout).chain(reference).collect()
}

#[derive(PartialEq, Properties)]
struct PrintoutProps {
    whose: AttrValue,
    stdout: Rc<String>,
    stderr: Rc<String>,
    is_growing: bool,
    look: Look,
}

#[component]
fn Printout(props: &PrintoutProps) -> Html {
    let &PrintoutProps { ref stdout, ref stderr, is_growing, look, .. } = props;
    let as_tables = use_state(|| true);
    let memrefs = use_memo((stdout.clone(), is_growing), |_| {
        let is_flood = is_growing && stdout.len() > LONGEST_PLAIN;
        let found = if is_flood { Vec::new() } else { printed::memrefs(stdout) };
        found
            .into_iter()
            .take(MOST_TABLES)
            .map(|Printed { range, value }| (range, Rc::new(value)))
            .collect::<Vec<_>>()
    });
    let mut parts = Vec::new();
    let mut shown_to = 0;
    for (at, (range, value)) in memrefs.iter().enumerate().filter(|_| *as_tables) {
        let name = format!("memref {at}");
        parts.push(text(stdout[shown_to..range.start].trim_matches('\n'), is_growing));
        parts.push(html! {
            <div class="printed-memref">
                <ValueTable value={value.clone()} label={name.clone()} {look} />
                <Menu label="Save" class="end"><Downloads {name} value={value.clone()} /></Menu>
            </div>
        });
        shown_to = range.end + usize::from(stdout[range.end..].starts_with('\n'));
    }
    parts.push(text(&stdout[shown_to..], is_growing));
    let (selected, options) = (*as_tables, vec![(true, "Tables".into()), (false, "Text".into())]);
    html! {
        <section class="value printout" data-testid="output">
            <header>
                <h3>{ "output" }</h3>
                <span class="badge">{ &props.whose }</span>
                if !memrefs.is_empty() {
                    <Segmented<bool>
                        label="Show memrefs as"
                        {options}
                        {selected}
                        onselect={move |tables| as_tables.set(tables)}
                    />
                }
                if !is_growing {
                    <CopyButton text={stdout.to_string()} />
                }
            </header>
            { for parts }
            if !stderr.is_empty() { <h4>{ "Standard error" }</h4>{ text(stderr, is_growing) } }
        </section>
    }
}

fn text(text: &str, is_growing: bool) -> Html {
    match text.len() {
        0 => Html::default(),
        1..=LONGEST_PLAIN => html!(<pre>{ text }</pre>),
        length if is_growing => html!(<pre>{ "…" }{ &text[text.ceil_char_boundary(length - 2000)..] }</pre>),
        _ => html!(<Listing text={text.to_owned()} language="text" label="Printed output" />),
    }
}
