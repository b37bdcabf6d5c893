//! The keys and drops that work anywhere on the page.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::files;
use crate::state::{Action, Store, Tab};

#[hook]
pub fn use_shortcuts(store: &Store) {
    use_window_event(store, "keydown", |store, event: &KeyboardEvent| {
        let command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        // With Shift a digit types another character, so digits are told by their key's position.
        let digit = event.code().strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
        let tab = digit.and_then(|digit| Tab::ALL.get(digit.checked_sub(1)?));
        match (event.key().as_str(), tab) {
            ("Enter", _) if command => store.dispatch(Action::Run),
            (".", _) if command => store.dispatch(Action::Stop),
            ("s", _) if command => files::download_snippet(store),
            (_, Some(&tab)) if command && event.shift_key() => store.dispatch(Action::ShowTab(tab)),
            _ => return,
        }
        event.prevent_default();
    });
}

#[hook]
pub fn use_dropped_files(store: &Store) {
    use_window_event(store, "dragover", |_, event: &DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    use_window_event(store, "drop", |store, event: &DragEvent| {
        if let Some(file) = files::first(event.data_transfer().and_then(|data| data.files())) {
            event.prevent_default();
            files::open(store, file);
        }
    });
}

/// `handle` is given the store of the latest render.
#[hook]
pub fn use_window_event<E>(store: &Store, name: &'static str, handle: fn(&Store, &E))
where
    E: JsCast + 'static,
{
    let latest = use_mut_ref(|| store.clone());
    latest.replace(store.clone());
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&window(), name, options, move |event| {
            let store = latest.borrow().clone();
            if let Some(event) = event.dyn_ref() {
                handle(&store, event);
            }
        });
        move || drop(listener)
    });
}
