//! Lets a pane fill the window, at a size for a projector.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::state::{Action, Pane, Store};
use crate::widgets::{Icon, IconButton};

/// For the pane's own element.
pub fn class(store: &Store, pane: Pane) -> Option<&'static str> {
    (store.enlarged == Some(pane)).then_some("enlarged")
}

pub fn button(store: &Store, pane: Pane) -> Html {
    let (icon, label, next) = match store.enlarged == Some(pane) {
        true => (Icon::Shrink, "Show all panes (Escape)", None),
        false => (Icon::Enlarge, "Fill the window", Some(pane)),
    };
    let onclick = store.with(move |store, _| set(store, next));
    html!(<span class="enlarge"><IconButton {icon} {label} {onclick} /></span>)
}

/// The text wraps anew at its new size, so the part that was at the top is brought back there.
pub fn set(store: &Store, pane: Option<Pane>) {
    let anchor = match pane.or(store.enlarged) {
        Some(Pane::Run) => first_in_sight(".run-pane .scroll", "section"),
        Some(Pane::Lesson) => first_in_sight(".course article", ":scope > *"),
        _ => None,
    };
    store.dispatch(Action::Enlarge(pane));
    if let Some(anchor) = anchor {
        Timeout::new(0, move || anchor.scroll_into_view()).forget();
    }
}

/// `None` if the scroller is at its top.
fn first_in_sight(scroller: &str, parts: &str) -> Option<Element> {
    let scroller = document().query_selector(scroller).ok()?.filter(|it| it.scroll_top() > 0)?;
    let (area, parts) = (scroller.get_bounding_client_rect(), scroller.query_selector_all(parts).ok()?);
    let mut parts = (0..parts.length()).filter_map(|at| Some(parts.get(at)?.unchecked_into::<Element>()));
    parts.find(|part| part.get_bounding_client_rect().bottom() > area.top() + area.height() / 5.0)
}
