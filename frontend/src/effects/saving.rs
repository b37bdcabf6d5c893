//! Keeps the open draft and the preferences in the browser, in step with its other tabs.

use gloo::utils::document_element;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::input::use_window_event;
use crate::drafts::{self, Summary};
use crate::state::{Action, Preferences, Store, Theme};

#[hook]
pub fn use_saved_draft(store: &Store) {
    let function = store.function().map(|function| function.name.clone());
    let key = (store.request.clone(), store.edited, store.is_draft(), function, store.save_attempts);
    use_effect_with(key, {
        let store = store.clone();
        // Unlike other tasks this one is never dropped, since opening another document must not lose it.
        move |_| spawn_local(save(store))
    });
    use_window_event(store, "focus", |store, _| spawn_local(catch_up(store.clone())));
}

async fn save(store: Store) {
    let Some(draft) = store.draft() else { return };
    let outcome = draft.save().await;
    store.dispatch(Action::Saved { summary: draft.summary, request: store.request.clone(), outcome });
}

async fn catch_up(store: Store) {
    let ours = &store.document.draft;
    let is_newer = |it: &Summary| it.id == ours.id && it.writer != ours.writer && it.stamp != ours.stamp;
    if store.is_draft()
        && drafts::all().await.iter().any(is_newer)
        && let Some(draft) = drafts::find(&ours.id).await
    {
        store.dispatch(Action::CatchUp(draft));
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
