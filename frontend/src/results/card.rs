//! One result or argument on every target, and the ways to save it.

use std::rc::Rc;

use mlirplay_targets::Target;
use mlirplay_values::export;
use mlirplay_values::value::Value;
use yew::prelude::*;

use super::groups::{Group, compare_targets};
use crate::state::{Action, use_store};
use crate::table::{Look, ValueTable};
use crate::widgets::{CopyButton, Icon, Menu};
use crate::{bindings, words};

#[derive(PartialEq, Properties)]
pub struct ValueCardProps {
    pub name: AttrValue,
    #[prop_or_default]
    pub remark: Option<&'static str>,
    pub values: Vec<(Target, Rc<Value>)>,
    /// How many targets the run has, done or not.
    pub targets: usize,
    pub look: Look,
}

#[component]
pub fn ValueCard(props: &ValueCardProps) -> Html {
    let groups = use_memo(props.values.clone(), |values| compare_targets(values));
    let section = |Group { targets, value, baseline, extent }: &Group| {
        let all =
            if targets.len() == props.targets { "all targets".to_owned() } else { words::targets(targets) };
        let (tone, whose) = match (groups.len(), targets.len(), extent) {
            (1, 1, _) => ("", words::targets(targets)),
            (1, _, None) => ("good", format!("{all} agree")),
            (1, _, Some(extent)) => ("", format!("{all}: the same in {extent}")),
            _ => ("caution", words::targets(targets)),
        };
        html! {
            <section class="value">
                <header>
                    <h3>{ &props.name }</h3>
                    <code class="type">{ value.ty.text() }</code>
                    if let Some(remark) = props.remark { <span class="faint">{ remark }</span> }
                    <div class="trailing">
                        <span class={classes!("badge", tone)}>{ whose }</span>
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
    groups.iter().map(section).collect()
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
