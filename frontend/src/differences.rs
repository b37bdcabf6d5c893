//! The values and the output of one call, beside those of another, wherever the two differ.

use std::rc::Rc;

use mlirplay_api::verification::Reference;
use mlirplay_values::compare::{self, Tolerance};
use mlirplay_values::value::Value;
use yew::prelude::*;

use crate::table::{Baseline, Look, Precision, ValueTable};
use crate::widgets::Listing;

#[derive(PartialEq, Properties)]
pub struct DifferencesProps {
    pub own: Rc<Reference>,
    pub other: Rc<Reference>,
    /// Whose they are, as in `now` and `the pinned run`.
    pub names: [&'static str; 2],
    pub look: Look,
}

#[component]
pub fn Differences(DifferencesProps { own, other, names, look }: &DifferencesProps) -> Html {
    // Rounded, the cells that differ would often look the same.
    let precision = if look.precision == Precision::Hex { Precision::Hex } else { Precision::Exact };
    let look = &Look { precision, heat_map: false };
    let (ours, theirs) = (own.visible(), other.visible());
    let find = |values: &[(String, &Value)], name: &str| {
        values.iter().find(|(own, _)| own == name).map(|(_, value)| Rc::new(Value::clone(value)))
    };
    let table = |name: &str, whose: &str, value: Option<Rc<Value>>, against: Option<(&str, Rc<Value>)>| {
        let baseline = value
            .as_ref()
            .zip(against)
            .and_then(|(value, (label, other))| Baseline::new(label.to_owned(), other, value));
        html! {
            <section class="value">
                <header>
                    <h3>{ name }</h3>
                    <code class="type">{ value.as_ref().map_or("none", |value| value.ty.text()) }</code>
                    <span class="badge">{ whose }</span>
                </header>
                if let Some(value) = value {
                    <ValueTable {value} label={format!("{name}, {whose}")} look={*look} baseline={baseline.map(Rc::new)} />
                }
            </section>
        }
    };
    let only_theirs = theirs.iter().filter(|(name, _)| ours.iter().all(|(own, _)| own != name));
    let pairs = ours.iter().chain(only_theirs).filter_map(|(name, _)| {
        let (own, other) = (find(&ours, name), find(&theirs, name));
        let is_same = own.as_ref().zip(other.as_ref()).is_some_and(|(a, b)| compare::same_value(a, b));
        (!is_same).then(|| {
            html! {
                <div class="pair">
                    { table(name, names[0], own, other.clone().map(|other| (names[1], other))) }
                    { table(name, names[1], other, None) }
                </div>
            }
        })
    });
    html! {
        <>
            { for pairs }
            if !compare::same_output(&other.stdout, &own.stdout, Tolerance::EXACT) {
                <section class="printout">
                    <h3>{ format!("The output, against that of {}", names[1]) }</h3>
                    <Listing text={own.stdout.clone()} original={other.stdout.clone()} language="text" label="The output" />
                </section>
            }
        </>
    }
}
