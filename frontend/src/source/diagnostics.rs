//! The list of diagnostics under an editor.

use mlirplay_api::diagnostic::Severity;
use yew::prelude::*;

use crate::state::{Action, Problem, Store, use_store};
use crate::widgets::{Icon, prose};
use crate::words;

#[derive(PartialEq, Properties)]
pub struct DiagnosticsProps {
    /// Asks for the cursor at a line and column.
    pub onreveal: Callback<(u32, u32)>,
    /// Lists the caller's, in place of all the others.
    #[prop_or_default]
    pub in_caller: bool,
}

#[component]
pub fn Diagnostics(props: &DiagnosticsProps) -> Html {
    let store = use_store();
    let problems = store.problems().into_iter().filter(|it| it.diagnostic.is_in_caller() == props.in_caller);
    let label = if props.in_caller { "The caller's diagnostics" } else { "Diagnostics" };
    html! {
        <ul class="diagnostics" data-testid="diagnostics" aria-label={label} aria-live="polite">
            { for problems.map(|problem| item(&store, problem, &props.onreveal)) }
        </ul>
    }
}

fn item(store: &Store, Problem { diagnostic, targets }: Problem, onreveal: &Callback<(u32, u32)>) -> Html {
    let (class, icon) = match diagnostic.severity {
        Severity::Error => ("error", Icon::Error),
        Severity::Warning => ("warning", Icon::Warning),
        Severity::Note => ("note", Icon::Note),
    };
    let column = diagnostic.column.unwrap_or(1);
    html! {
        <li {class}>
            { icon.html() }
            <span class="unseen">{ class }</span>
            if let Some(line) = diagnostic.line {
                <button
                    class="link"
                    title="Go to the line"
                    onclick={onreveal.reform(move |_| (line, column))}
                >
                    { format!("{line}:{column}") }
                </button>
            }
            <div>
                <p class="message">{ prose(&diagnostic.message) }</p>
                if let Some(help) = &diagnostic.help { <p class="message faint">{ prose(help) }</p> }
            </div>
            if !targets.is_empty() { <span class="badge">{ words::targets(&targets) }</span> }
            if let Some(fix) = diagnostic.fix {
                <button
                    data-testid="fix"
                    onclick={store.act({ let fix = fix.clone(); move |_| Action::Fix((*fix).clone()) })}
                >
                    <span>{ prose(&fix.title) }</span>
                </button>
            }
        </li>
    }
}
