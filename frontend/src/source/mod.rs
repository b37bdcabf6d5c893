//! The program's side of the page: source, pipeline, diagnostics and the call.

mod argument;
mod call;
mod cells;
mod diagnostics;
mod editor;
mod offers;
pub mod pipeline;

use yew::prelude::*;

pub use call::CallPane;
pub use diagnostics::Diagnostics;
use editor::{Editor, EditorHandle};
use offers::Offers;
use pipeline::PipelineEditor;

use crate::bindings;
use crate::state::{Action, Edit, Origin, State, Tab, use_store};
use crate::widgets::{Icon, IconButton};

#[component]
pub fn SourcePane() -> Html {
    let store = use_store();
    let handle = (*use_memo((), |()| EditorHandle::default())).clone();
    let command = |command: fn(&bindings::Editor)| {
        let handle = handle.clone();
        Callback::from(move |_| handle.with(command))
    };
    let onreveal = {
        let handle = handle.clone();
        move |(line, column)| handle.with(|editor| editor.reveal(line, column))
    };
    let diagnostics = store
        .is_inspected()
        .then(|| store.problems().into_iter().map(|problem| problem.diagnostic).collect());
    let online = store.with(|store, line| {
        if store.line != Some(line) {
            store.dispatch(Action::SelectLine(Some(line)));
        }
    });
    let (title, description) = heading(&store);
    html! {
        <section class="pane source-pane" aria-label="The program">
            <div class="bar">
                <h2 title={description.map(str::to_owned)}>
                    <b>{ title }</b>
                    <span class="faint">{ description }</span>
                </h2>
                <IconButton
                    icon={Icon::Search}
                    label="Find and replace (Ctrl+F)"
                    onclick={command(bindings::Editor::search)}
                />
                <IconButton
                    icon={Icon::Format}
                    label="Format (Shift+Alt+F)"
                    onclick={command(bindings::Editor::format)}
                />
            </div>
            <Editor
                language="mlir"
                label="MLIR source"
                text={store.request.source.clone()}
                document={store.document.id.clone()}
                onchange={store.act(|source| Action::Edit(Edit::Source(source)))}
                onfix={store.act(Action::Fix)}
                marked={store.line.filter(|_| store.tab == Tab::Lowering)}
                {diagnostics}
                {online}
                {handle}
            />
            <Offers />
            if store.request.pipeline.is_some() { <PipelineEditor /> }
            <Diagnostics {onreveal} />
        </section>
    }
}

fn heading(state: &State) -> (&str, Option<&str>) {
    let snippet = &state.document.snippet;
    match (&state.document.origin, &snippet.title) {
        _ if state.edited && state.document.began_as_link() => ("Your copy of a shared snippet", None),
        (Origin::Link(_), _) => ("Shared snippet", None),
        (_, Some(title)) if !state.edited || matches!(state.document.origin, Origin::File) => {
            (title, snippet.description.as_deref())
        }
        _ => ("Source", None),
    }
}
