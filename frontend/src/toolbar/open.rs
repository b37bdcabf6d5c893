//! The menus that open documents.

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use yew::prelude::*;

use super::drafts::DraftItems;
use super::place_item::place_item;
use crate::state::{Action, Document, Origin, Place, use_store};
use crate::widgets::{FileButton, Icon};
use crate::{examples, files};

const BLANK: &str = "func.func @f(%x: f32) -> f32 {\n  return %x : f32\n}\n";

#[component]
pub fn ExampleItems() -> Html {
    let store = use_store();
    let item = |&(slug, title, description): &(&str, &str, &str)| {
        place_item(&store, Place::Example(slug.to_owned()), title, description)
    };
    examples::MENU.iter().map(item).collect()
}

#[component]
pub fn FileItems() -> Html {
    let store = use_store();
    let new = store.with(|store, _| {
        let mut snippet = Snippet::new(RunRequest::new(BLANK));
        snippet.request.targets.clone_from(&store.request.targets);
        store.dispatch(Action::Open(Document::new(snippet, Origin::Draft)));
    });
    html! {
        <>
            <button class="menu-item" onclick={new}>{ Icon::Plus.html() }{ "New" }</button>
            <FileButton
                label="Open a .mlir file"
                accept=".mlir,.mlirbc,.txt,.log,.npz,.safetensors,.c,.cpp,.cc,.cxx,.c++"
                class="menu-item"
                onfile={store.with(files::open)}
            >
                { Icon::Upload.html() }
                { "Open a file…" }
            </FileButton>
            <button
                class="menu-item"
                data-testid="download"
                onclick={store.with(|store, _| files::download_snippet(store))}
            >
                { Icon::Download.html() }
                { "Download the snippet" }
                <kbd>{ "Ctrl+S" }</kbd>
            </button>
            <DraftItems />
        </>
    }
}
