//! What the state sets in motion: requests, storage, the address bar and the window's events.

mod input;
mod navigation;
mod requests;
mod saving;
mod task;
mod values;

pub use task::use_task;

use gloo::utils::document;
use yew::prelude::*;

use crate::state::Store;

pub use navigation::current_place;

#[hook]
pub fn use_effects(store: &Store) {
    navigation::use_navigation(store);
    requests::use_inspector(store);
    requests::use_runner(store);
    requests::use_views(store);
    values::use_values(store);
    requests::use_run_as_you_type(store);
    input::use_shortcuts(store);
    input::use_dropped_files(store);
    saving::use_saved_draft(store);
    saving::use_saved_preferences(store);
    use_revealed_run(store);
}

/// On a phone the run is below the program. An embed shows both at once, and must not scroll the page around it.
#[hook]
fn use_revealed_run(store: &Store) {
    use_effect_with(store.reveals, |&reveals| {
        if let (1.., Ok(Some(pane))) = (reveals, document().query_selector(".app:not(.embedded) .run-pane")) {
            pane.scroll_into_view();
        }
    });
}
