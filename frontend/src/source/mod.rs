//! The program's side of the page: source, pipeline, diagnostics and the call.

mod argument;
mod call;
mod cells;
mod diagnostics;
mod editor;
mod function_picker;
mod offers;
pub mod pipeline;
mod sections;

use yew::prelude::*;

pub use call::CallPane;
pub use diagnostics::Diagnostics;
pub(crate) use editor::{Editor, EditorHandle};
pub(crate) use function_picker::FunctionPicker;
use offers::Offers;
use pipeline::PipelineEditor;
pub use sections::Sections;

use crate::lazy::{Lazy, Part};
use crate::state::{Action, Document, Edit, Origin, Pane, Place, State, Store, Tab, use_store};
use crate::widgets::{Icon, IconButton};
use crate::{bindings, enlarge};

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
    // A section that is picked comes into view.
    use_effect_with(store.request.options.section, {
        let (inspection, reveal) = (store.inspection.clone(), onreveal.clone());
        move |picked| {
            picked
                .and_then(|at| inspection.sections.get(at as usize))
                .into_iter()
                .for_each(|it| reveal((it.line, 1)))
        }
    });
    let diagnostics = store.is_inspected().then(|| {
        store
            .problems()
            .into_iter()
            .map(|problem| problem.diagnostic)
            .filter(|it| !it.is_in_caller())
            .collect()
    });
    let online = store.with(|store, line| {
        if store.line != Some(line) {
            store.dispatch(Action::SelectLine(Some(line)));
        }
    });
    let onnote = store.with(|store, line| {
        [Action::SelectLine(Some(line)), Action::ShowTab(Tab::Values), Action::Reveal]
            .into_iter()
            .for_each(|it| store.dispatch(it));
    });
    let (title, description) = heading(&store);
    html! {
        <section class={classes!("pane", "source-pane", enlarge::class(&store, Pane::Source))} aria-label="The program">
            <div class="bar">
                <h2 title={description.map(str::to_owned)}>
                    <b>{ title }</b>
                    <span class="faint">{ description }</span>
                </h2>
                { keeping(&store) }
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
                { enlarge::button(&store, Pane::Source) }
            </div>
            <Editor
                language="mlir"
                label="MLIR source"
                text={store.request.source.clone()}
                document={store.document.id.clone()}
                onchange={store.act(|source| Action::Edit(Edit::Source(source)))}
                onfix={store.act(Action::Fix)}
                marked={store.line.filter(|_| matches!(store.tab, Tab::Lowering | Tab::Values))}
                notes={store.notes().cloned()}
                {onnote}
                {diagnostics}
                {online}
                {handle}
            />
            if !store.inspection.sections.is_empty() {
                <Lazy part={Part::Sections} />
            }
            <Offers />
            if store.request.options.pipeline.is_some() { <PipelineEditor /> }
            <Diagnostics {onreveal} />
        </section>
    }
}

fn heading(state: &State) -> (&str, Option<&str>) {
    let Document { snippet, draft, origin, .. } = &state.document;
    let about = |text| Option::as_deref(text).filter(|_| state.keeps_title());
    match (draft.name.as_deref(), about(&snippet.title)) {
        (Some(name), title) => (name, title),
        (None, Some(title)) => (title, about(&snippet.description)),
        _ if draft.from_link && state.is_draft() => ("Your copy of a shared snippet", None),
        _ if matches!(origin, Origin::Link(_)) && !state.edited => ("Shared snippet", None),
        _ if state.is_draft() => ("Draft", None),
        _ => ("Source", None),
    }
}

/// Says when edits are not stored yet, and in a lesson offers to store them.
fn keeping(store: &Store) -> Html {
    let is_refused = store.unsaved.iter().any(|draft| draft.id == store.document.draft.id);
    html! {
        if store.edited && matches!(store.place, Place::Lessons(_)) {
            <button class="quiet" data-testid="keep" onclick={store.act(|_| Action::KeepAsDraft)}>
                { "Keep as a draft" }
            </button>
        } else if store.has_unsaved_changes() && !is_refused {
            <span class="badge delayed" data-testid="saving">{ "saving…" }</span>
        }
    }
}
