//! What the state sets in motion: requests, storage, the address bar and the window's events.

mod input;
mod navigation;
mod requests;

use futures_util::future::abortable;
use gloo::utils::document_element;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::state::{Action, Store, Theme};
pub use navigation::current_place;

#[hook]
pub fn use_effects(store: &Store) {
    navigation::use_navigation(store);
    requests::use_inspector(store);
    requests::use_runner(store);
    requests::use_run_as_you_type(store);
    input::use_shortcuts(store);
    input::use_dropped_files(store);
    use_saved_draft(store);
    use_saved_preferences(store);
}

/// Runs `task` whenever `key` changes, and drops the one before.
#[hook]
pub fn use_task<Key, Task>(key: Key, task: Task)
where
    Key: PartialEq + 'static,
    Task: Future<Output = ()> + 'static,
{
    use_effect_with(key, |_| {
        let (task, handle) = abortable(task);
        spawn_local(async {
            let _ = task.await;
        });
        move || handle.abort()
    });
}

#[hook]
fn use_saved_draft(store: &Store) {
    let (store, was_kept) = (store.clone(), use_mut_ref(|| true));
    let name = store.function().map(|function| function.name.clone());
    use_effect_with((store.request.clone(), store.edited, name), move |_| {
        let Some(draft) = store.draft() else { return };
        let kept = draft.save();
        if was_kept.replace(kept) && !kept {
            let notice = "The browser has no room for this draft, so a reload would lose it. \
                Download it from the File menu.";
            store.dispatch(Action::Notify(Some(notice.to_owned())));
        }
    });
}

#[hook]
fn use_saved_preferences(store: &Store) {
    use_effect_with(store.preferences, |preferences| {
        preferences.save();
        document_element().set_class_name(match preferences.theme {
            Theme::System => "",
            Theme::Light => "light",
            Theme::Dark => "dark",
        });
    });
}
