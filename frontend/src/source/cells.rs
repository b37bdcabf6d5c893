//! A small argument as a grid of fields.

use mlirplay_model::arguments;
use mlirplay_model::layout::Abi;
use mlirplay_model::limits::Limits;
use mlirplay_model::signature::Slot;
use mlirplay_model::value::Value;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::table::coordinates;

const MOST_CELLS: u64 = 256;

pub fn fits(shape: &[u64]) -> bool {
    let cells = shape.iter().fold(1, |cells: u64, &size| cells.saturating_mul(size));
    !shape.is_empty() && (1..=MOST_CELLS).contains(&cells)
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
    let typed = use_mut_ref(|| None::<Value>);
    let parsed = || arguments::parse(&props.slot, &props.text, props.abi, &Limits::default()).ok();
    let value = typed.borrow().clone().filter(|typed| typed.literal() == *props.text);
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
            typed.borrow_mut().insert(value).literal()
        }
    });
    let width = value.elements.iter().map(|text| text.len()).max().unwrap_or(0).clamp(4, 20);
    let cell = |position: usize| {
        let oninput = edit.reform(move |event: InputEvent| {
            (position, event.target_unchecked_into::<HtmlInputElement>().value())
        });
        let label = format!("{} {:?}", props.slot.name, coordinates(&value.shape, position));
        html!(
            <td>
                <input
                    value={value.elements.at(position).into_owned()}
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
    html! {
        <div class="cells">
            <table>
                <thead>
                    <tr><th />{ for (0..columns).map(|column| html!(<th scope="col">{column}</th>)) }</tr>
                </thead>
                <tbody>{ for (0..value.elements.len()).step_by(columns).map(row) }</tbody>
            </table>
        </div>
    }
}
