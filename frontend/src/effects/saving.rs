//! Keeps the open draft and the preferences in the browser, in step with its other tabs.

use gloo::utils::document_element;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::input::use_window_event;
use crate::drafts;
use crate::state::{Action, Preferences, Store, Theme};

#[hook]
pub fn use_saved_draft(store: &Store) {
    let function = store.function().map(|function| function.name.clone());
    // Two files can hold the same request, so the key names the opening too.
    let opening = store.document.draft.writer.clone();
    let key = (
        opening,
        [Some(store.request.clone()), store.pinned.clone()],
        store.edited,
        store.is_draft(),
        function,
        store.save_attempts,
    );
    use_effect_with(key, {
        let store = store.clone();
        // Unlike other tasks this one is never dropped, since opening another document must not lose it.
        move |_| spawn_local(save(store))
    });
    use_window_event(store, "focus", |store, _| spawn_local(catch_up(store.clone())));
    use_window_event(store, "beforeunload", |store, event| {
        if store.would_lose_work() {
            event.prevent_default();
        }
    });
}

async fn save(store: Store) {
    let Some(draft) = store.draft() else { return };
    let outcome = draft.save().await;
    store.dispatch(Action::Saved { summary: draft.summary, request: store.request.clone(), outcome });
}

async fn catch_up(store: Store) {
    let ours = &store.document.draft;
    if !store.is_draft() {
        return;
    }
    let Some(stored) = drafts::all().await.into_iter().find(|stored| stored.id == ours.id) else {
        return store.dispatch(Action::Vanished(ours.id.clone()));
    };
    if stored.writer != ours.writer
        && stored.stamp != ours.stamp
        && let Some(draft) = drafts::find(&ours.id).await
    {
        store.dispatch(Action::CatchUp(Box::new(draft)));
    }
}

#[hook]
pub fn use_saved_preferences(store: &Store) {
    use_effect_with(store.preferences, |preferences| {
        preferences.save();
        document_element().set_class_name(match preferences.theme {
            Theme::System => "",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
    use_window_event(store, "storage", |store, _| store.dispatch(Action::Prefer(Preferences::load())));
}
