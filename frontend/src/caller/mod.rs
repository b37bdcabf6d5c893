//! The user's own caller in C or C++, which takes the place of the argument form.

mod generated;
mod language;
mod menu;

use std::rc::Rc;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use yew::prelude::*;

use crate::enlarge;
use crate::source::{Diagnostics, Editor, EditorHandle, FunctionPicker};
use crate::state::{Action, Direction, Edit, Pane, Store, Tab, use_store};
use crate::widgets::{Icon, IconButton, Menu, Segmented};
pub use generated::adopt;
pub use menu::CallerItems;

/// The contents of the call's pane, while there is a caller or one is being generated.
#[component]
pub fn CallerPane() -> Html {
    let store = use_store();
    let handle = (*use_memo((), |()| EditorHandle::default())).clone();
    generated::use_generation(&store);
    use_effect_with(store.wanted_caller_line, {
        let (store, handle) = (store.clone(), handle.clone());
        move |&line| {
            if let Some(line) = line {
                handle.with(|editor| editor.reveal(line, 1));
                store.dispatch(Action::GoToCallerLine(None));
            }
        }
    });
    let generating = html! {
        if store.is_generating_caller {
            <div class="notice offer" role="status" data-testid="generating">
                <span>{ "Running the call, to write a caller for it…" }</span>
                <button onclick={store.act(|_| Action::GenerateCaller(false))}>{ "Cancel" }</button>
            </div>
        }
    };
    let Some(caller) = &store.request.caller else { return generating };
    let problems = store.problems().into_iter().map(|problem| problem.diagnostic);
    let diagnostics: Rc<[_]> = problems.filter(|it| it.is_in_caller()).collect();
    let onreveal = {
        let handle = handle.clone();
        move |(line, column)| handle.with(|editor| editor.reveal(line, column))
    };
    html! {
        <>
            { bar(&store, caller) }
            <Editor
                language="caller"
                label="Caller in C or C++"
                text={caller.source.clone()}
                document={store.document.id.clone()}
                onchange={store.with(write)}
                onfix={store.act(Action::Fix)}
                diagnostics={Some(diagnostics)}
                {handle}
            />
            { generating }
            <Diagnostics {onreveal} in_caller=true />
        </>
    }
}

fn bar(store: &Store, caller: &CallerSource) -> Html {
    let options: Vec<_> = CallerLanguage::ALL.map(|language| (language, language.label().into())).into();
    let shows_one_function = matches!(store.tab, Tab::Convention | Tab::Lowering);
    html! {
        <div class="bar">
            <h2><b>{ "Caller" }</b>{ "Its " }<code>{ "main" }</code>{ " runs" }</h2>
            if shows_one_function && store.inspection.functions.len() > 1 {
                <FunctionPicker label="Function to show" />
            }
            if let Some(Edit::Caller(Some(_))) = store.next_step(Direction::Undo) {
                <button
                    class="quiet"
                    data-testid="undo"
                    title="Bring back the caller as it was"
                    onclick={store.act(|_| Action::Step(Direction::Undo))}
                >
                    { "Undo" }
                </button>
            }
            <Segmented<CallerLanguage>
                label="The caller's language"
                {options}
                selected={caller.language}
                onselect={store.act(|language| Action::Edit(Edit::CallerLanguage(language)))}
            />
            <Menu label="Replace" testid="replace-caller" class="end"><CallerItems /></Menu>
            <span class="remove">
                <IconButton
                    icon={Icon::Close}
                    label="Remove the caller"
                    onclick={store.act(|_| Action::ReplaceAndRun(Edit::Caller(None)))}
                />
            </span>
            { enlarge::button(store, Pane::Call) }
        </div>
    }
}

/// Switches to C++ when the text turns into it, and not again if the user switches back.
fn write(store: &Store, text: String) {
    let was_c = |it: &CallerSource| it.language == CallerLanguage::C && !language::is_cpp(&it.source);
    if store.request.caller.as_ref().is_some_and(was_c) && language::is_cpp(&text) {
        store.dispatch(Action::Edit(Edit::CallerLanguage(CallerLanguage::Cpp)));
    }
    store.dispatch(Action::Edit(Edit::CallerText(text)));
}

/// `line 12`, which leads there while the editor still holds that text.
pub fn line_link(store: &Store, line: u32) -> Html {
    html! {
        <button
            class="link"
            title="Go to the caller's line"
            disabled={!store.caller_is_current()}
            onclick={store.act(move |_| Action::GoToCallerLine(Some(line)))}
        >
            { format!("line {line}") }
        </button>
    }
}
