//! Loads the document of each place, and keeps the address bar and the history in step.

use std::rc::Rc;

use gloo::utils::{history, window};
use mlirplay_model::snippet::Snippet;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::input::use_window_event;
use super::use_task;
use crate::state::{Action, Document, Origin, Place, Store, Tab};
use crate::{api, drafts, examples};

/// A draft is named by its history entry, so that each browser tab reloads its own.
pub fn current_place() -> (Place, Tab) {
    let location = window().location();
    let (path, fragment) = (location.pathname().unwrap_or_default(), location.hash().unwrap_or_default());
    let draft = history().state().ok().and_then(|state| state.as_string());
    match (Place::parse(&path, fragment.trim_start_matches('#')), draft) {
        ((Place::Home, tab), Some(id)) => (Place::Draft(id), tab),
        (parsed, _) => parsed,
    }
}

#[hook]
pub fn use_navigation(store: &Store) {
    use_task(store.visit, load(store.clone()));
    use_effect_with((store.place.clone(), store.tab), |(place, tab)| show_address(place, *tab));
    use_window_event(store, "popstate", |store, _: &Event| {
        let (place, tab) = current_place();
        if place != store.place {
            store.dispatch(Action::Go(place));
        }
        store.dispatch(Action::ShowTab(tab));
    });
}

fn show_address(place: &Place, tab: Tab) {
    let (current, _) = current_place();
    let (state, address) = match place {
        Place::Draft(id) => (JsValue::from(id), place.address(tab)),
        _ => (JsValue::NULL, place.address(tab)),
    };
    // The history refuses entries only when they come too fast, and the page works without them.
    let _ = if current == *place || (current == Place::Home && matches!(place, Place::Draft(_))) {
        history().replace_state_with_url(&state, "", Some(&address))
    } else {
        history().push_state_with_url(&state, "", Some(&address))
    };
}

async fn load(store: Store) {
    let document = match &store.place {
        Place::Home => Ok(home()),
        Place::Draft(id) => Ok(drafts::find(id).map_or_else(home, Document::of_draft)),
        Place::Example(slug) => example(slug),
        Place::Link(id) | Place::Embed(id) => link(id).await,
        // Edits among the lessons are not kept, so the visitor's draft must not stay in the editor.
        Place::Lessons(None) => Ok(Document::new(examples::opening())),
        // A lesson opens its own snippets.
        Place::Lessons(Some(_)) => return,
    };
    store.dispatch(document.map_or_else(|message| Action::Notify(Some(message)), Action::Open));
}

fn home() -> Document {
    drafts::latest().map_or_else(|| Document::new(examples::opening()), Document::of_draft)
}

fn example(slug: &str) -> Result<Document, String> {
    examples::named(slug).map(Document::new).ok_or_else(|| format!("There is no example named {slug}."))
}

async fn link(id: &str) -> Result<Document, String> {
    let share =
        api::shared(id).await.map_err(|error| format!("This link cannot be opened. {}", error.message))?;
    Ok(Document::new(Snippet::new(share.request)).from(Origin::Link(Rc::new(share.recorded))))
}
