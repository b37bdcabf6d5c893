//! The arguments as they are after the call, with those that it wrote to on show.

use std::rc::Rc;

use mlirplay_model::arguments;
use mlirplay_model::layout::Abi;
use mlirplay_model::limits::Limits;
use mlirplay_model::signature::Slot;
use mlirplay_model::target::Target;
use mlirplay_model::types::Type;
use mlirplay_model::value::Value;
use yew::prelude::*;

use super::card::ValueCard;
use super::groups::same_value;
use crate::table::Look;
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct ArgumentCardProps {
    pub slot: Slot,
    /// What was passed.
    pub text: AttrValue,
    pub values: Vec<(Target, Rc<Value>)>,
    pub targets: usize,
    pub look: Look,
}

#[component]
pub fn ArgumentCard(props: &ArgumentCardProps) -> Html {
    let unfolded = use_state(|| false);
    let changed = *use_memo((props.text.clone(), props.values.clone()), |_| was_written(props));
    let ArgumentCardProps { slot, values, targets, look, .. } = props;
    if changed || *unfolded {
        let remark = if changed { "after the call" } else { "unchanged" };
        return html!(
            <ValueCard name={slot.name.clone()} {remark} values={values.clone()} {targets} look={*look} />
        );
    }
    html! {
        if matches!(slot.ty, Type::Buffer(_)) {
            <button class="folded-value quiet" aria-expanded="false" onclick={move |_| unfolded.set(true)}>
                { Icon::Chevron.html() }
                <code>{ &slot.name }</code>
                <code class="type">{ &slot.text }</code>
                { "unchanged" }
            </button>
        }
    }
}

fn was_written(ArgumentCardProps { slot, text, values, .. }: &ArgumentCardProps) -> bool {
    let Some((target, first)) = values.first() else { return false };
    let before = arguments::parse(slot, text, Abi::of(*target), &Limits::default());
    let before = before.map(|argument| argument.value(first.elements.len() as u64));
    // What cannot be compared is shown.
    before.map_or(true, |before| values.iter().any(|(_, after)| !same_value(&before, after)))
}
