//! The lines under the toolbar: what went wrong last, and drafts that the browser has not stored.

use yew::prelude::*;

use crate::drafts::Summary;
use crate::files;
use crate::state::{Action, Place, Store};
use crate::widgets::{Icon, IconButton, prose};

pub fn notices(store: &Store) -> Html {
    html! {
        <div class="notices">
            { notice(store) }
            { for store.unsaved.iter().map(|draft| unsaved(store, draft)) }
        </div>
    }
}

fn notice(store: &Store) -> Option<Html> {
    Some(html! {
        <div class="notice" role="alert" data-testid="notice">
            { Icon::Warning.html() }
            <span>{ prose(store.notice.as_ref()?) }</span>
            <IconButton icon={Icon::Close} label="Dismiss" onclick={store.act(|_| Action::Notify(None))} />
        </div>
    })
}

/// It cannot be dismissed, and stays until the draft is stored or deleted.
fn unsaved(store: &Store, draft: &Summary) -> Html {
    let place = Place::Draft(draft.id.clone());
    let (which, cure, onclick) = match store.place == place {
        true => ("This draft", "Download", store.with(|store, _| files::download_snippet(store))),
        false => (draft.label(), "Open it", store.act(move |_| Action::Go(place.clone()))),
    };
    html! {
        <div class="notice bad" role="alert" data-testid="unsaved">
            { Icon::Error.html() }
            <span>
                <b>{ which }{ " is not saved." }</b>
                { " The browser's storage is full or turned off, so closing this tab would lose it." }
            </span>
            <button {onclick}>{ cure }</button>
        </div>
    }
}
