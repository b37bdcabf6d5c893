//! Shrinks a miscompiled run, and shows the report of it.

use mlirplay_api::debugging::Reduction;
use mlirplay_api::snippet::Snippet;
use mlirplay_targets::Target;
use yew::prelude::*;

use crate::api;
use crate::effects::use_task;
use crate::state::{Action, Document, Origin, Store, use_store};
use crate::widgets::CopyButton;

#[derive(PartialEq, Properties)]
pub struct ReduceProps {
    pub target: Target,
    /// Other buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Reduce(props: &ReduceProps) -> Html {
    let store = use_store();
    let (is_working, reply) = (use_state(|| false), use_state(|| None));
    use_task(*is_working, {
        let (request, is_working, reply) =
            (store.run.request_on(props.target), is_working.clone(), reply.setter());
        async move {
            if *is_working {
                reply.set(None);
                reply.set(Some(api::reduce(&request).await));
                is_working.set(false);
            }
        }
    });
    let working = *is_working;
    html! {
        <section class="reduce">
            <div>
                { props.children.clone() }
                <button data-testid="reduce" onclick={move |_| is_working.set(!working)}>
                    { if working { "Stop reducing" } else { "Reduce" } }
                </button>
                if working { <span class="faint" role="status">{ "Removing what the fault does not need…" }</span> }
            </div>
            { reply.as_ref().map(|reply| match reply {
                Ok(reduction) => outcome(&store, reduction),
                Err(error) => html!(<p class="complaint" role="alert">{ &error.message }</p>),
            }) }
        </section>
    }
}

fn outcome(store: &Store, reduction: &Reduction) -> Html {
    let request = reduction.request.clone();
    let open = store.act(move |_| Action::Open(Document::new(Snippet::new(request.clone()), Origin::File)));
    html! {
        <>
            <div>
                <b role="status" data-testid="reduced">{ reduction.summary() }</b>
                <CopyButton class="primary" label="Copy the report" text={reduction.report.clone()} />
                <button data-testid="open-reduced" onclick={open}>{ "Open as a new draft" }</button>
            </div>
            <pre data-testid="report" tabindex="0">{ &reduction.report }</pre>
        </>
    }
}
