//! Small components that know nothing of the page's state.

mod controls;
mod icon;
mod listing;
mod menu;
mod split;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

pub use controls::{Check, CopyButton, FileButton, IconButton, Segmented};
pub use icon::Icon;
pub use listing::Listing;
pub use menu::Menu;
pub use split::Split;

/// A message, with what stands between backticks set as code.
pub fn prose(text: &str) -> Html {
    if text.matches('`').count() % 2 == 1 {
        return text.into();
    }
    let part =
        |(at, part): (usize, &str)| if at % 2 == 1 { html!(<code>{ part }</code>) } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

/// Moves the focus among the buttons in `list` with the arrow keys `[back, forward]`, Home and End.
pub fn rove(list: &NodeRef, event: &KeyboardEvent, selector: &str, arrows: [&str; 2]) -> Option<HtmlElement> {
    let nodes = list.cast::<Element>()?.query_selector_all(selector).ok()?;
    let items: Vec<HtmlElement> =
        (0..nodes.length()).filter_map(|at| nodes.get(at)?.dyn_into().ok()).collect();
    let focused = gloo::utils::document().active_element();
    let at = items.iter().position(|item| Some(item.as_ref()) == focused.as_ref());
    let last = items.len().checked_sub(1)?;
    let next = match event.key().as_str() {
        key if key == arrows[0] => at.map_or(last, |at| at.saturating_sub(1)),
        key if key == arrows[1] => at.map_or(0, |at| last.min(at + 1)),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    event.prevent_default();
    items[next].focus().ok()?;
    Some(items[next].clone())
}

/// Passes on to `callback` whatever `pick` finds in an event.
pub fn when<E, T: 'static>(callback: &Callback<T>, pick: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
    let callback = callback.clone();
    Callback::from(move |event| pick(event).into_iter().for_each(|found| callback.emit(found)))
}
