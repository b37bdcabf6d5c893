//! The signature at every level, one under the other.

use mlirplay_api::convention::{Level, Span};
use yew::prelude::*;

use super::marks::Marks;
use crate::widgets::prose;

/// A longer signature has its results on a line of their own.
const ONE_LINE: usize = 64;

pub fn list(levels: &[Level], marks: &Marks) -> Html {
    html!(<dl class="levels">{for levels.iter().map(|level| row(level, marks))}</dl>)
}

fn row(level: &Level, marks: &Marks) -> Html {
    let is_long = level.spans.iter().map(|span| span.text.len()).sum::<usize>() > ONE_LINE;
    let span = |Span { text, slots }: &Span| match slots.as_slice() {
        [] if is_long && text.starts_with(" ->") => html!(<><br />{text.trim_start()}</>),
        [] => text.into(),
        _ => marks.text(slots, text),
    };
    html! {
        <>
            <dt>{&level.title}</dt>
            <dd>
                if !level.spans.is_empty() { <pre>{for level.spans.iter().map(span)}</pre> }
                <p class="aside">{prose(&level.note)}</p>
                if !level.definitions.is_empty() {
                    <details><summary class="aside">{"Its types"}</summary><code>{&level.definitions}</code></details>
                }
            </dd>
        </>
    }
}
