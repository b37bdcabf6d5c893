//! The arguments as they are after the call, with those that it wrote to on show.

use mlirplay_targets::Target;
use mlirplay_values::arguments;
use mlirplay_values::compare::same_value;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::types::{Buffer, BufferKind, Slot, Type};
use mlirplay_values::value::Value;
use yew::prelude::*;

use super::card::ValueCard;
use super::compared::Compared;
use crate::table::Look;
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct ArgumentCardProps {
    pub slot: Slot,
    /// What was passed.
    pub text: AttrValue,
    /// The argument after the call, on at least one target.
    pub values: Compared,
    pub look: Look,
}

#[component]
pub fn ArgumentCard(props: &ArgumentCardProps) -> Html {
    let unfolded = use_state(|| false);
    let ArgumentCardProps { slot, text, values, look } = props;
    let (target, length) =
        values.all().next().map_or((Target::HOST, 0), |(target, value)| (*target, value.elements.len()));
    let is_file = text.starts_with('@');
    // Spelling out a large fill takes a while, so it is not done again for each target and run.
    let before = use_memo((slot.clone(), text.clone(), length), |_| passed(slot, text, target, length));
    let changed = *use_memo((before, values.clone()), |(before, values)| {
        // Shares of earlier releases do not mark what was changed.
        let differs =
            |after: &Value| Option::as_ref(before).map_or(!is_file, |before| !same_value(before, after));
        values.all().any(|(_, after)| after.changed || differs(after))
    });
    let remark = match &slot.ty {
        _ if !changed && values.all().any(|(_, value)| value.cut) => "unchanged in the part that was sent",
        _ if !changed => "unchanged",
        Type::Buffer(Buffer { kind: BufferKind::Tensor, .. }) => "after the call, which reused its buffer",
        _ => "after the call",
    };
    if changed || *unfolded {
        return html!(
            <ValueCard name={slot.name.clone()} {remark} values={values.clone()} look={*look} />
        );
    }
    html! {
        // A model has a hundred weights, which the user has in a file.
        if matches!(slot.ty, Type::Buffer(_) | Type::Pointer) && !is_file {
            <button class="folded-value quiet" aria-expanded="false" onclick={move |_| unfolded.set(true)}>
                { Icon::Chevron.html() }
                <code>{ &slot.name }</code>
                <code class="type">{ &slot.text }</code>
                { remark }
            </button>
        }
    }
}

/// The argument's first `length` elements before the call.
fn passed(slot: &Slot, text: &str, target: Target, length: usize) -> Option<Value> {
    Some(arguments::parse(slot, text, Abi::of(target), &Limits::default()).ok()?.value(length as u64))
}
