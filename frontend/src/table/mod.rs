//! A value as a table, however large.

mod baseline;
mod grid;
mod look;
mod plane;
mod window;

use std::rc::Rc;

use mlirplay_values::display::{self, Summary};
use mlirplay_values::value::Value;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::when;
use crate::words;
use grid::Grid;
use look::is_integer;

pub use baseline::Baseline;
pub use look::{Look, Precision};
pub use plane::{Plane, coordinates};

/// Styling every element of a large value just to measure it would take seconds.
const MEASURED_CELLS: usize = 2048;
/// Nor is every element formatted to find the longest.
const SEARCHED_CELLS: usize = 1 << 16;
const DIFFERENCES_LISTED: usize = 5;

#[derive(PartialEq, Properties)]
pub struct ValueTableProps {
    pub value: Rc<Value>,
    pub label: AttrValue,
    #[prop_or_default]
    pub look: Look,
    /// Marks the cells that differ from this.
    #[prop_or_default]
    pub baseline: Option<Rc<Baseline>>,
    /// A position in the value's elements. Without it, the table keeps its own selection.
    #[prop_or_default]
    pub selected: Option<usize>,
    #[prop_or_default]
    pub onselect: Callback<usize>,
}

#[component]
pub fn ValueTable(props: &ValueTableProps) -> Html {
    let value = &props.value;
    let precision = match props.look.precision {
        // Rounded, the cells that differ would often look the same.
        Precision::Decimals(_) if props.baseline.is_some() => Precision::Exact,
        chosen => chosen,
    };
    let summary = use_memo(value.clone(), |value| display::summary(value));
    let characters = *use_memo((value.clone(), precision), |(value, _)| widest(value, &summary, precision));
    let is_shaded = props.look.heat_map && props.baseline.is_none() && summary.min != summary.max;
    let hottest =
        *use_memo((value.clone(), is_shaded), |(value, wanted)| wanted.then(|| hottest(value, &summary)));
    let (chosen_slice, chosen_cell) = (use_state_eq(Vec::new), use_state_eq(|| None));
    let outer = &value.shape[..value.shape.len().saturating_sub(2)];
    let within =
        |(at, &size): (usize, &u64)| chosen_slice.get(at).copied().filter(|&index| index < size).unwrap_or(0);
    let slice: Vec<u64> = outer.iter().enumerate().map(within).collect();
    let plane = Plane::new(value, &slice);
    let selected = props.selected.or(*chosen_cell).filter(|&position| plane.locate(position).is_some());
    let onselect = {
        let (chosen_slice, shape, onselect) =
            (chosen_slice.clone(), value.shape.clone(), props.onselect.clone());
        Callback::from(move |position| {
            chosen_slice.set(coordinates(&shape, position));
            chosen_cell.set(Some(position));
            onselect.emit(position);
        })
    };
    if value.shape.contains(&0) {
        return html!(
            <p class="figures">{ format!("No elements: the shape is {}.", words::shape(&value.shape)) }</p>
        );
    }
    html! {
        <div class="value-table">
            if !outer.is_empty() {
                { slice_picker(outer, &slice, Callback::from(move |slice| chosen_slice.set(slice))) }
            }
            if plane.length > 0 {
                <Grid
                    value={value.clone()}
                    {plane}
                    label={&props.label}
                    {precision}
                    {characters}
                    {hottest}
                    baseline={props.baseline.clone()}
                    {selected}
                    onselect={onselect.clone()}
                />
            }
            if value.cut {
                <p class="figures caution">
                    { format!("Cut: only the first {} elements were sent.", value.elements.len()) }
                </p>
            }
            if value.elements.len() > 1 || selected.is_some() {
                <p class="figures">
                    if value.elements.len() > 1 { { figures(value, &summary, precision) } }
                    <span class="cell-detail" aria-live="polite">
                        { selected.map(|position| detail(props, position)) }
                    </span>
                </p>
            }
            { props.baseline.as_ref().map(|baseline| differences(value, baseline, &onselect)) }
        </div>
    }
}

fn widest(value: &Value, summary: &Summary, precision: Precision) -> usize {
    let element = value.ty.element.clone();
    let count = value.elements.len();
    let searched = (0..count).step_by(count / SEARCHED_CELLS + 1);
    let longest = searched.max_by_key(|&position| value.elements.at(position).len());
    let length = |text: &str| precision.show(text, element.as_ref()).len();
    let sample = (0..count).step_by(count / MEASURED_CELLS + 1).chain(longest);
    let extremes = summary.min.iter().chain(&summary.max).map(|text| length(text));
    let found =
        sample.map(|position| length(&value.elements.at(position))).chain(extremes).max().unwrap_or(0);
    // A cell that was not searched may have one more zero after its point.
    found + usize::from(count >= SEARCHED_CELLS)
}

/// The largest finite magnitude. Only an infinity makes it necessary to look past the summary.
fn hottest(value: &Value, summary: &Summary) -> f64 {
    let size = |text: &str| display::magnitude(text).abs();
    match summary.min.iter().chain(&summary.max).map(|text| size(text)).fold(f64::MIN_POSITIVE, f64::max) {
        f64::INFINITY => {
            let sizes = value.elements.iter().map(|text| size(&text));
            sizes.filter(|size| size.is_finite()).fold(f64::MIN_POSITIVE, f64::max)
        }
        finite => finite,
    }
}

fn slice_picker(sizes: &[u64], slice: &[u64], onchange: Callback<Vec<u64>>) -> Html {
    let field = |(at, &size): (usize, &u64)| {
        let (index, slice) = (slice[at], slice.to_vec());
        let oninput = when(&onchange, move |event: InputEvent| {
            let field = event.target_unchecked_into::<HtmlInputElement>();
            let mut slice = slice.clone();
            slice[at] = field.value().parse().map_or(index, |typed: u64| typed.min(size - 1));
            // The field labels the table, and nothing renders it again if the slice stays the same.
            if !field.value().is_empty() || field.validity().bad_input() {
                field.set_value(&slice[at].to_string());
            }
            Some(slice).filter(|slice| slice[at] != index)
        });
        let label = format!("Index in dimension {at}, of {size}");
        html! {
            <>
                <input
                    type="number"
                    min="0"
                    max={(size - 1).to_string()}
                    value={index.to_string()}
                    placeholder={index.to_string()}
                    title={label.clone()}
                    aria-label={label}
                    {oninput}
                />
                { ", " }
            </>
        }
    };
    html!(
        <div class="slice">
            <span>{ "Slice" }</span>
            { "[" }
            { for sizes.iter().enumerate().map(field) }
            { ":, :]" }
        </div>
    )
}

fn figures(value: &Value, summary: &Summary, precision: Precision) -> Html {
    let element = value.ty.element.clone();
    let figure = |name: &'static str, text: String| html!(<span>{ name }{ " " }<b>{ text }</b></span>);
    let extreme =
        |name, text: &Option<String>| Some(figure(name, precision.show(text.as_ref()?, element.as_ref())));
    html! {
        <>
            { figure("shape", words::shape(&value.shape)) }
            { extreme("min", &summary.min) }
            { extreme("max", &summary.max) }
            if !element.as_ref().is_some_and(is_integer) {
                <span class={classes!((summary.nans > 0).then_some("caution"))}>
                    { "NaN " }
                    <b>{ summary.nans }</b>
                </span>
            }
        </>
    }
}

fn index(value: &Value, position: usize) -> String {
    if value.shape.is_empty() { String::new() } else { format!("{:?} ", coordinates(&value.shape, position)) }
}

fn detail(props: &ValueTableProps, position: usize) -> String {
    let (value, exact) = (&props.value, &props.value.elements.at(position));
    let bits = Precision::Hex.show(exact, value.ty.element.as_ref());
    let baseline = props.baseline.as_ref().filter(|baseline| baseline.differs_at(position));
    let other = baseline.map(|baseline| format!(" · {}", baseline.describe(value, position)));
    format!("{}{exact} · {bits}{}", index(value, position), other.unwrap_or_default())
}

fn differences(value: &Value, baseline: &Baseline, onselect: &Callback<usize>) -> Html {
    let item = |&position: &usize| {
        let text = format!(
            "{}{} · {}",
            index(value, position),
            value.elements.at(position),
            baseline.describe(value, position)
        );
        html!(<li><button class="link" onclick={onselect.reform(move |_| position)}>{ text }</button></li>)
    };
    html! {
        <div class="differences">
            <p>{ baseline.headline(value) }</p>
            <ul>{ for baseline.cells.iter().take(DIFFERENCES_LISTED).map(item) }</ul>
        </div>
    }
}
