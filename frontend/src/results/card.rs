//! One result or argument on every target, and the ways to save it.

use std::rc::Rc;

use mlirplay_values::export;
use mlirplay_values::value::Value;
use yew::prelude::*;

use super::compared::Compared;
use super::groups::{Group, compare_targets};
use crate::state::{Action, use_store};
use crate::table::{Baseline, Look, ValueTable};
use crate::widgets::{CopyButton, Icon, Menu};
use crate::{bindings, words};

#[derive(PartialEq, Properties)]
pub struct ValueCardProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub remark: Option<&'static str>,
    pub values: Compared,
    pub look: Look,
}

#[component]
pub fn ValueCard(props: &ValueCardProps) -> Html {
    let sections = use_memo(props.values.clone(), sections);
    let section = |Section { tone, whose, value, baseline }: &Section| {
        html! {
            <section class="value">
                <header>
                    <h3>{ &props.name }</h3>
                    <code class="type">{ value.ty.text() }</code>
                    if let Some(remark) = props.remark { <span class="faint">{ remark }</span> }
                    <div class="trailing">
                        <span class={classes!("badge", *tone)}>{ whose }</span>
                        <Menu label="Save" class="end">
                            <Downloads name={&props.name} value={value.clone()} />
                        </Menu>
                    </div>
                </header>
                <ValueTable
                    value={value.clone()}
                    label={&props.name}
                    look={props.look}
                    baseline={baseline.clone()}
                />
            </section>
        }
    };
    sections.iter().map(section).collect()
}

/// One table, and the badge that says whose value it is.
struct Section {
    tone: &'static str,
    whose: String,
    value: Rc<Value>,
    baseline: Option<Rc<Baseline>>,
}

/// The reference has a table of its own until compiled code has a value, and beside one that is wrong.
fn sections(values: &Compared) -> Vec<Section> {
    let (groups, mut sections, mut shown) = (compare_targets(&values.compiled), Vec::new(), Vec::new());
    for Group { targets, value, baseline, extent } in &groups {
        let reference = values
            .reference_for(targets)
            .filter(|reference| reference.elements != value.elements || reference.shape != value.shape);
        let is_wrong =
            reference.is_some() && targets.iter().any(|target| values.miscompiled.contains(target));
        let all =
            if targets.len() == values.targets { "all targets".to_owned() } else { words::targets(targets) };
        let (tone, whose) = match (groups.len(), targets.len(), extent) {
            _ if is_wrong => ("bad", format!("miscompiled on {}", words::targets(targets))),
            (1, 1, _) => ("", words::targets(targets)),
            (1, _, None) => ("good", format!("{all} agree")),
            (1, _, Some(extent)) => ("", format!("{all}: the same in {extent}")),
            _ => ("caution", words::targets(targets)),
        };
        let (tone, whose) =
            if values.is_unchecked { ("caution", whose + ", unchecked") } else { (tone, whose) };
        // A last digit is not worth a mark where the targets agree, and the note below the tables tells of it.
        let against_reference = reference
            .filter(|_| is_wrong)
            .and_then(|it| Baseline::new("the reference".to_owned(), it.clone(), value));
        sections.push(Section {
            tone,
            whose,
            value: value.clone(),
            baseline: against_reference.map(Rc::new).or(baseline.clone()),
        });
        shown.extend(reference.filter(|it| is_wrong && !shown.contains(it)));
    }
    shown.extend(values.references.first().filter(|_| groups.is_empty()).map(|(_, value)| value));
    let reference = |value: &Rc<Value>| Section {
        tone: "",
        whose: "reference".to_owned(),
        value: value.clone(),
        baseline: None,
    };
    sections.into_iter().chain(shown.into_iter().map(reference)).collect()
}

#[derive(PartialEq, Properties)]
pub struct DownloadsProps {
    pub name: AttrValue,
    pub value: Rc<Value>,
}

type Export = fn(&Value) -> Result<Vec<u8>, export::ExportError>;

const FORMATS: [(&str, &str, Export); 3] = [
    ("NumPy .npy", "npy", export::npy),
    ("CSV", "csv", |value| Ok(export::csv(value).into_bytes())),
    ("dense<…> attribute", "mlir", |value| export::dense(value).map(String::into_bytes)),
];
/// More is of no use on a clipboard, and would delay the menu.
const MOST_COPIED: usize = 1 << 14;

#[component]
pub fn Downloads(props: &DownloadsProps) -> Html {
    let store = use_store();
    let stem = props.name.trim_start_matches('%').replace(' ', "-");
    let item = |(label, extension, export): (&'static str, &str, Export)| {
        let (value, name) = (props.value.clone(), format!("{stem}.{extension}"));
        let onclick = store.with(move |store, _| match export(&value) {
            Ok(bytes) => bindings::download(&name, &bytes),
            Err(error) => store.dispatch(Action::Notify(Some(words::sentence(&error.to_string())))),
        });
        html!(<button class="menu-item" {onclick}>{ Icon::Download.html() }{ label }</button>)
    };
    let copied =
        (props.value.elements.len() <= MOST_COPIED).then(|| export::dense(&props.value).ok()).flatten();
    html! {
        <>
            { for FORMATS.map(item) }
            if let Some(text) = copied { <CopyButton class="menu-item" label="Copy as dense<…>" {text} /> }
        </>
    }
}
