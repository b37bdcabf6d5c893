//! Descriptors and the result struct, drawn field by field with the values that they held.

use mlirplay_api::convention::{Diagram, DiagramField};
use mlirplay_values::types::Slot;
use yew::prelude::*;

use super::marks::Marks;
use crate::words;

/// `values` are the function's arguments and then its results.
pub fn diagrams(values: &[&Slot], diagrams: &[Diagram], marks: &Marks) -> Html {
    html!(<div class="diagrams">{for diagrams.iter().map(|diagram| figure(values, diagram, marks))}</div>)
}

fn figure(values: &[&Slot], diagram: &Diagram, marks: &Marks) -> Html {
    let is_struct =
        diagram.fields.iter().any(|field| field.slot.is_some() && field.slot != diagram.fields[0].slot);
    let field = |(at, field): (usize, &DiagramField)| {
        let opens = field
            .slot
            .filter(|_| is_struct && diagram.fields[..at].iter().all(|other| other.slot != field.slot));
        let slots = field.slot.as_slice();
        let size = words::count(field.size as usize, "byte");
        html! {
            <li class={classes!(marks.class(slots), slots.is_empty().then_some("padding"))} onclick={marks.onclick(slots)}
                title={format!("{size}: {}", field.bytes)}>
                <span class="at">{"+"}{field.offset}{opens.and_then(|slot| values.get(slot)).map(|slot| html!(<b>{" "}{&slot.name}</b>))}</span>
                <div class="box">
                    <small>{&field.name}</small>
                    {if slots.is_empty() { &size } else { &field.value }}
                </div>
            </li>
        }
    };
    html! {
        <figure>
            <figcaption>
                <code>{&diagram.title}</code>
                <span class="faint">{&diagram.kind}{", "}{words::count(diagram.size as usize, "byte")}</span>
            </figcaption>
            <ol class="memory-row">{for diagram.fields.iter().enumerate().map(field)}</ol>
        </figure>
    }
}
