//! The signature at every level, one under the other.

use mlirplay_model::convention::{Level, Span};
use yew::prelude::*;

use super::marks::Marks;
use crate::widgets::prose;

pub fn list(levels: &[Level], marks: &Marks) -> Html {
    let span =
        |Span { text, slots }: &Span| if slots.is_empty() { text.into() } else { marks.text(slots, text) };
    let level = |level: &Level| {
        html! {
            <>
                <dt>{&level.title}</dt>
                <dd>
                    if !level.spans.is_empty() { <pre>{for level.spans.iter().map(span)}</pre> }
                    <p class="aside">{prose(&level.note)}</p>
                </dd>
            </>
        }
    };
    html!(<dl class="levels">{for levels.iter().map(level)}</dl>)
}
