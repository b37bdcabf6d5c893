//! A small argument as a grid of fields.

use mlirplay_values::arguments;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::types::Slot;
use mlirplay_values::value::Value;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::table::coordinates;
use crate::widgets::prose;

const MOST_CELLS: u64 = 256;
/// Stands in the argument for a cell that is not one element. No type takes it, so nothing runs on a guess.
const NO_ELEMENT: &str = "?";

pub fn fits(shape: &[u64]) -> bool {
    let cells = shape.iter().fold(1, |cells: u64, &size| cells.saturating_mul(size));
    !shape.is_empty() && (1..=MOST_CELLS).contains(&cells)
}

/// Whether the text can take the place of one element in a list without changing the list's shape.
fn is_one_element(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "+-−._".contains(it));
    match text.trim().strip_prefix('(').and_then(|pair| pair.strip_suffix(')')?.split_once(',')) {
        Some((real, imaginary)) => is_word(real.trim()) && is_word(imaginary.trim()),
        None => is_word(text.trim()),
    }
}

fn literal(cells: &Value) -> String {
    let element = |text: &str| if is_one_element(text) { text.trim() } else { NO_ELEMENT }.to_owned();
    Value { elements: cells.elements.iter().map(|text| element(&text)).collect(), ..cells.clone() }.literal()
}

#[derive(PartialEq, Properties)]
pub struct CellsProps {
    pub slot: Slot,
    pub text: AttrValue,
    pub abi: Abi,
    pub onchange: Callback<String>,
}

#[component]
pub fn Cells(props: &CellsProps) -> Html {
    // The cells as typed, which may be half a number and so no argument yet.
    let typed = use_state(|| None::<Value>);
    let parsed = || arguments::parse(&props.slot, &props.text, props.abi, &Limits::default()).ok();
    let value = (*typed).clone().filter(|typed| literal(typed) == *props.text);
    let value = value.or_else(|| {
        parsed().filter(|argument| fits(argument.shape())).map(|argument| argument.value(MOST_CELLS))
    });
    let Some(value) = value else { return Html::default() };
    let columns = value.shape.last().map_or(1, |&size| size as usize);
    let edit = props.onchange.reform({
        let value = value.clone();
        move |(position, text): (usize, String)| {
            let mut value = value.clone();
            value.elements.set(position, text);
            let literal = literal(&value);
            typed.set(Some(value));
            literal
        }
    });
    let width = value.elements.iter().map(|text| text.len()).max().unwrap_or(0).clamp(4, 20);
    let cell = |position: usize| {
        let oninput = edit.reform(move |event: InputEvent| {
            (position, event.target_unchecked_into::<HtmlInputElement>().value())
        });
        let label = format!("{} {:?}", props.slot.name, coordinates(&value.shape, position));
        let text = value.elements.at(position).into_owned();
        html!(
            <td>
                <input
                    aria-invalid={(!is_one_element(&text)).to_string()}
                    value={text.clone()}
                    size={width.to_string()}
                    aria-label={label}
                    {oninput}
                />
            </td>
        )
    };
    let row = |first: usize| {
        let index = coordinates(&value.shape, first);
        let label: Vec<_> = index[..index.len() - 1].iter().map(u64::to_string).collect();
        html!(<tr><th scope="row">{ label.join(", ") }</th>{ for (first..first + columns).map(cell) }</tr>)
    };
    let complaint = value.elements.iter().position(|text| !is_one_element(&text)).map(|position| {
        let index = coordinates(&value.shape, position);
        let words = format!("Cell `{index:?}` must hold one number, with a point for decimals.");
        html!(<p class="complaint" role="alert">{ prose(&words) }</p>)
    });
    html! {
        <div class="cells">
            <table>
                <thead>
                    <tr><th />{ for (0..columns).map(|column| html!(<th scope="col">{column}</th>)) }</tr>
                </thead>
                <tbody>{ for (0..value.elements.len()).step_by(columns).map(row) }</tbody>
            </table>
            { complaint }
        </div>
    }
}
