//! The keys and drops that work anywhere on the page.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::state::{Action, Direction, Edit, Store, Tab};
use crate::{enlarge, files};

#[hook]
pub fn use_shortcuts(store: &Store) {
    use_window_event(store, "keydown", |store, event| {
        // A form that the browser fills in sends plain events under this name.
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        let command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        // With Shift a digit types another character, so digits are told by their key's position.
        let digit = event.code().strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
        let tab = digit.and_then(|digit| Tab::ALL.get(digit.checked_sub(1)?));
        let direction =
            if event.shift_key() || event.key() == "y" { Direction::Redo } else { Direction::Undo };
        match (event.key().as_str(), tab) {
            ("Enter", _) if command => store.run_and_reveal(),
            (".", _) if command => store.dispatch(Action::Stop),
            ("s", _) if command => files::download_snippet(store),
            ("z" | "Z" | "y", _) if command && undoes_on_the_page(store, direction) => {
                store.dispatch(Action::Step(direction))
            }
            ("Escape", _) if store.enlarged.is_some() && !event.default_prevented() => {
                enlarge::set(store, None)
            }
            (_, Some(&tab)) if command && event.shift_key() => store.dispatch(Action::ShowTab(tab)),
            _ => return,
        }
        event.prevent_default();
    });
}

/// Outside a field, the browser's own undo would reach into whichever field was typed in last.
fn undoes_on_the_page(store: &Store, direction: Direction) -> bool {
    let has_focus = |selector| document().active_element().is_some_and(|it| it.matches(selector) == Ok(true));
    if has_focus(".argument textarea, .view-editor input") {
        matches!(store.next_step(direction), Some(Edit::Arguments(_)))
    } else {
        !has_focus(".editor *, textarea, input:not([type=checkbox], [type=file])")
    }
}

#[hook]
pub fn use_dropped_files(store: &Store) {
    use_window_event(store, "dragover", |_, event| {
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if data.is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    });
    use_window_event(store, "drop", |store, event| {
        let data = event.unchecked_ref::<DragEvent>().data_transfer();
        if let Some(file) = files::first(data.and_then(|data| data.files())) {
            event.prevent_default();
            files::open(store, file);
        }
    });
}

/// `handle` is given the store of the latest render.
#[hook]
pub fn use_window_event(store: &Store, name: &'static str, handle: fn(&Store, &Event)) {
    let latest = use_mut_ref(|| store.clone());
    latest.replace(store.clone());
    use_effect_with((), move |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&window(), name, options, move |event| {
            let store = latest.borrow().clone();
            handle(&store, event);
        });
        move || drop(listener)
    });
}
