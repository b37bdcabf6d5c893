//! Descriptors and the result struct, drawn field by field with the values that they held.

use mlirplay_model::convention::{Diagram, DiagramField};
use yew::prelude::*;

use super::marks::Marks;
use crate::words;

pub fn diagrams(diagrams: &[Diagram], marks: &Marks) -> Html {
    html!(<div class="diagrams">{for diagrams.iter().map(|diagram| figure(diagram, marks))}</div>)
}

fn figure(diagram: &Diagram, marks: &Marks) -> Html {
    let field = |field: &DiagramField| {
        let slots = field.slot.as_slice();
        let size = words::count(field.size as usize, "byte");
        html! {
            <li class={classes!(marks.class(slots), slots.is_empty().then_some("padding"))} onclick={marks.onclick(slots)}
                title={format!("{size}: {}", field.bytes)}>
                <span class="at">{"+"}{field.offset}</span>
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
            <ol class="memory-row">{for diagram.fields.iter().map(field)}</ol>
        </figure>
    }
}
