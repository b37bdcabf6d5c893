//! The bar along the top of an embed, with the way from there to the playground.

use mlirplay_api::snippet::Snippet;
use yew::prelude::*;

use super::{run_and_stop, targets};
use crate::files;
use crate::state::{Action, Place, Store, use_store};
use crate::widgets::Icon;

/// Firefox takes addresses of up to 1 MiB.
const LONGEST_INLINE: usize = 1_000_000;
const TOO_LARGE: &str =
    "Your edits are too large for a link, so they were downloaded. Drop that file on the playground.";

#[derive(PartialEq, Properties)]
pub struct EmbedToolbarProps {
    pub id: String,
}

#[component]
pub fn EmbedToolbar(props: &EmbedToolbarProps) -> Html {
    let store = use_store();
    let link = || Place::Link(props.id.clone());
    let place = if *store.request == store.document.snippet.request { Some(link()) } else { inline(&store) };
    let onclick = place.is_none().then(|| {
        store.with(|store, event: MouseEvent| {
            event.prevent_default();
            files::download_snippet(store);
            store.dispatch(Action::Notify(Some(TOO_LARGE.to_owned())));
        })
    });
    let href = place.unwrap_or_else(link).address(&store.fragment());
    html! {
        <header class="toolbar">
            <nav>
                <h1>
                    <a {href} {onclick} target="_blank" rel="noopener" title="Open in the playground">
                        { "mlirplay" }
                        { Icon::External.html() }
                    </a>
                </h1>
            </nav>
            { targets(&store) }
            { run_and_stop(&store) }
        </header>
    }
}

/// Browsers give a framed page storage of its own, so its edits can reach the playground only in the address.
fn inline(store: &Store) -> Option<Place> {
    let text = Snippet::new((*store.request).clone()).to_string();
    let encoded = (text.len() <= LONGEST_INLINE).then(|| String::from(js_sys::encode_uri_component(&text)));
    encoded.filter(|encoded| encoded.len() <= LONGEST_INLINE).map(Place::Inline)
}
