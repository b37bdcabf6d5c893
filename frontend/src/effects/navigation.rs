//! Loads the document of each place, and keeps the address bar and the history in step.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use gloo::utils::{history, window};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Share, Snippet};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::input::use_window_event;
use super::task::use_task;
use crate::split::on_demand;
use crate::state::{Action, Document, Fragment, Origin, Place, Store};
use crate::{api, drafts, examples};

/// A draft is named by its history entry, so that each browser tab reloads its own.
pub fn current_place() -> (Place, Fragment) {
    let location = window().location();
    let (path, fragment) = (location.pathname().unwrap_or_default(), location.hash().unwrap_or_default());
    let draft = history().state().ok().and_then(|state| state.as_string());
    match (Place::parse(&path, fragment.trim_start_matches('#')), draft) {
        ((Place::Home, fragment), Some(id)) => (Place::Draft(id), fragment),
        (parsed, _) => parsed,
    }
}

#[hook]
pub fn use_navigation(store: &Store) {
    use_task(store.visit, load(store.clone()));
    use_effect_with((store.place.clone(), store.fragment()), |(place, fragment)| {
        show_address(place, fragment)
    });
    use_window_event(store, "popstate", |store, _| {
        let (place, fragment) = current_place();
        if place != store.place {
            store.dispatch(Action::Go(place));
        }
        store.dispatch(Action::Show(fragment));
    });
}

fn show_address(place: &Place, fragment: &Fragment) {
    let (current, _) = current_place();
    let (state, address) = match place {
        Place::Draft(id) => (JsValue::from(id), place.address(fragment)),
        _ => (JsValue::NULL, place.address(fragment)),
    };
    // Going back to either of these would only lead forward again.
    let became_draft = matches!((&current, place), (Place::Home | Place::Inline(_), Place::Draft(_)));
    // The history refuses entries only when they come too fast, and the page works without them.
    let _ = if current == *place || became_draft {
        history().replace_state_with_url(&state, "", Some(&address))
    } else {
        history().push_state_with_url(&state, "", Some(&address))
    };
}

async fn load(store: Store) {
    let document = match &store.place {
        Place::Home => Ok(home().await),
        Place::Draft(id) => match drafts::find(id).await {
            Some(draft) => Ok(Document::of_draft(draft)),
            None => return store.dispatch(Action::Go(Place::Home)),
        },
        Place::Example(slug) => {
            examples::named(slug).await.map(|snippet| Document::new(snippet, Origin::BuiltIn))
        }
        Place::Link(id) | Place::Embed(id) => link(id, store.pinned_link.as_deref()).await,
        Place::Inline(encoded) => inline(encoded),
        // Edits among the lessons are not kept, so the visitor's draft must not stay in the editor.
        Place::Lessons(None) => Ok(Document::new(examples::opening(), Origin::BuiltIn)),
        // A lesson opens its own snippets.
        Place::Lessons(Some(_)) => return,
    };
    store.dispatch(document.map_or_else(|message| Action::Notify(Some(message)), Action::Open));
}

async fn home() -> Document {
    let opening = || Document::new(examples::opening(), Origin::BuiltIn);
    drafts::latest().await.map_or_else(opening, Document::of_draft)
}

on_demand! {
    /// A link needs the server anyway, so the first load lacks the code that reads one.
    fn fetch_share(id: String) -> LocalBoxFuture<'static, Result<Share, api::ApiError>> {
        Box::pin(async move { api::shared(&id).await })
    }
}

async fn link(id: &str, pinned: Option<&str>) -> Result<Document, String> {
    let Share { request, recorded } = share(id).await?;
    let mut document = Document::new(Snippet::new(request), Origin::Link(Rc::new(recorded)));
    if let Some(pinned) = pinned {
        document.pinned = Some(RunRequest { views: Vec::new(), ..share(pinned).await?.request }.into());
    }
    Ok(document)
}

async fn share(id: &str) -> Result<Share, String> {
    let reply =
        fetch_share(id.to_owned()).await.map_err(|_| "This link cannot be opened. Reload the page.")?;
    reply.await.map_err(|error| format!("This link cannot be opened. {}", error.message))
}

fn inline(encoded: &str) -> Result<Document, String> {
    let text = js_sys::decode_uri_component(encoded).ok().and_then(|text| text.as_string());
    let snippet = text.and_then(|text| Snippet::parse(&text).ok());
    let mut document = Document::new(snippet.ok_or("The snippet in this address is damaged.")?, Origin::File);
    document.draft.from_link = true;
    Ok(document)
}
