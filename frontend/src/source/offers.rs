//! Offers to use what a pasted file says about itself. Nothing is taken from it unasked.

use mlirplay_api::snippet::Snippet;
use yew::prelude::*;

use crate::state::{Action, Document, Edit, Origin, use_store};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn Offers() -> Html {
    let (store, declined) = (use_store(), use_state(|| None));
    let pasted = use_memo(store.revision, |_| {
        let source = &store.request.source;
        Snippet::parse(source)
            .ok()
            .filter(|snippet| snippet.request.source.len() + "\u{feff}".len() < source.len())
    });
    let run_line = store.inspection.run_line.clone().filter(|_| store.request.options.pipeline.is_none());
    let (words, title, onclick) = if let Some(snippet) = (*pasted).clone() {
        let open = move |_| Action::Open(Document::new(snippet.clone(), Origin::File));
        ("The header names a call and its options.", "Open as a snippet", store.act(open))
    } else if let Some(flags) = run_line {
        let adopt = move |_| Action::ReplaceAndRun(Edit::Pipeline(Some(flags.clone())));
        let is_reproducer =
            store.request.source.contains("mlir_reproducer") && !store.request.source.contains("RUN:");
        let words = if is_reproducer { "The file is a reproducer." } else { "The file has a RUN line." };
        (words, "Use its pipeline", store.act(adopt))
    } else {
        return Html::default();
    };
    let offer = Some((store.document.id.clone(), store.inspection.run_line.clone(), title));
    html! {
        if *declined != offer {
            <div class="notice offer" data-testid="source-offer">
                { Icon::Note.html() }
                <span>{ words }</span>
                <button {onclick}>{ title }</button>
                <IconButton
                    icon={Icon::Close}
                    label="Dismiss"
                    onclick={move |_| declined.set(offer.clone())}
                />
            </div>
        }
    }
}
