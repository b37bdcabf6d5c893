//! The calls and loops around a step, with a field for each loop's iteration.

use mlirplay_values::cell::coordinates;
use mlirplay_values::trace::{Pause, TraceFrame, TracePosition};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Action, Store};
use crate::widgets::when;

/// Of a deep recursion, only the innermost are shown.
const MOST_FRAMES: usize = 6;

pub fn frames(store: &Store, position: &TracePosition) -> Html {
    let hidden = position.frames.len().saturating_sub(MOST_FRAMES);
    let frame = |(at, frame): (usize, &TraceFrame)| {
        let index = frame.iteration.map_or(Vec::new(), |iteration| coordinates(iteration, &frame.sizes));
        html! {
            <li key={format!("{at} {}", frame.line)} data-testid="frame">
                <code>{ &frame.name }</code>
                <span class="faint">{ format!("line {}", frame.line) }</span>
                { for (0..index.len()).map(|dimension| field(store, position, at, &index, dimension)) }
            </li>
        }
    };
    html! {
        if !position.frames.is_empty() {
            <ol class="frames" aria-label="The calls and loops around this step">
                if hidden > 0 { <li class="faint">{ format!("{hidden} more") }</li> }
                <>{ for position.frames.iter().enumerate().skip(hidden).map(frame) }</>
            </ol>
        }
    }
}

fn field(store: &Store, position: &TracePosition, at: usize, index: &[u64], dimension: usize) -> Html {
    let TraceFrame { line, sizes, since, .. } = position.frames[at].clone();
    let (last, current) = (sizes[dimension].saturating_sub(1), index[dimension]);
    let name = if sizes.len() > 1 { format!("d{dimension}") } else { "iteration".to_owned() };
    let (position, index) = (position.clone(), index.to_vec());
    let oninput = when(&store.act(Action::Pause), move |event: InputEvent| {
        let mut index = index.clone();
        index[dimension] = last.min(event.target_unchecked_into::<HtmlInputElement>().value().parse().ok()?);
        let chosen = index.iter().zip(&sizes).fold(0, |flat, (index, size)| flat * size + index);
        let iteration = |(other, frame): (usize, &TraceFrame)| {
            frame.iteration.map(|own| if other == at { chosen } else { own })
        };
        let iterations = position.frames.iter().enumerate().filter_map(iteration).collect();
        Some(Some(Pause::Iteration { line: position.line, since, iterations }))
    });
    html! {
        <label>
            { &name }
            <input
                type="number"
                min="0"
                max={last.to_string()}
                value={current.to_string()}
                aria-label={format!("{name} of the loop on line {line}")}
                {oninput}
            />
            <span class="faint">{ format!("of 0–{last}") }</span>
        </label>
    }
}
