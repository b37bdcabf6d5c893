//! The tabs that show a run.

use yew::prelude::*;

use crate::enlarge;
use crate::lazy::{Lazy, Part};
use crate::results::{LookControls, Results, StatusBar};
use crate::state::{Action, Pane, Phase, Store, Tab, use_store};
use crate::widgets::{Icon, rove};

#[component]
pub fn RunPane() -> Html {
    let store = use_store();
    let has_tables = matches!(store.tab, Tab::Results | Tab::Output | Tab::Values);
    let content = match store.tab {
        Tab::Results => html!(<Results />),
        Tab::Convention => html!(<Lazy part={Part::Convention} />),
        Tab::Lowering => html!(<Lazy part={Part::Lowering} />),
        Tab::Output => {
            html!(<div class="scroll"><div class="results"><Lazy part={Part::Output} /></div></div>)
        }
        Tab::Values => html!(<Lazy part={Part::Values} />),
        Tab::Compare => html!(<Lazy part={Part::Compare} />),
    };
    html! {
        <section
            class={classes!("pane", "run-pane", enlarge::class(&store, Pane::Run))}
            aria-label="The run"
            aria-busy={store.is_busy().to_string()}
        >
            <div class="bar">
                <Tabs />
                <h2>{ staleness(&store) }</h2>
                if has_tables { <LookControls /> }
                { enlarge::button(&store, Pane::Run) }
            </div>
            { refusal(&store) }
            if store.tab != Tab::Results && store.has_verdict() { <Lazy part={Part::Verdict} /> }
            <div class="tab-panel" role="tabpanel" aria-label={store.tab.label()}>{ content }</div>
            <StatusBar />
        </section>
    }
}

/// Says so when what is on show is not the outcome of what the editor and the form hold.
fn staleness(store: &Store) -> Option<Html> {
    let (class, words) = match store.is_busy() {
        true if store.shows_earlier_run() => ("badge caution delayed", "from the run before"),
        false if store.shows_earlier_run() => ("badge caution", "from the run before"),
        false if !store.run_is_current() => ("badge caution", "edited since this run"),
        _ => return None,
    };
    Some(html!(<span {class} data-testid="stale">{ words }</span>))
}

#[component]
fn Tabs() -> Html {
    let (store, list) = (use_store(), use_node_ref());
    let has_printed = store.shown().variants.iter().any(|target| target.has_printed());
    let tab = |tab: Tab| {
        let is_open = tab == store.tab;
        html! {
            <button
                role="tab"
                aria-selected={is_open.to_string()}
                tabindex={if is_open { "0" } else { "-1" }}
                data-testid={format!("tab-{}", tab.name())}
                onclick={store.act(move |_| Action::ShowTab(tab))}
            >
                { tab.label() }
                if tab == Tab::Output && has_printed {
                    <span class="dot" title="The program printed something" />
                }
            </button>
        }
    };
    let onkeydown = {
        let list = list.clone();
        move |event| {
            drop(rove(&list, &event, "button", ["ArrowLeft", "ArrowRight"]).inspect(|tab| tab.click()))
        }
    };
    let has_use = |&tab: &Tab| match tab {
        _ if tab == store.tab => true,
        Tab::Compare => store.pinned.is_some(),
        Tab::Values => store.request.caller.is_none(),
        _ => true,
    };
    html!(<div class="tabs" role="tablist" ref={list} {onkeydown}>{ for Tab::ALL.into_iter().filter(has_use).map(tab) }</div>)
}

fn refusal(store: &Store) -> Option<Html> {
    let Phase::Failed(message) = &store.run.phase else { return None };
    Some(html! {
        <div class="notice bad" role="alert" data-testid="refusal">
            { Icon::Error.html() }
            <span>{ message }{ " Your work is kept." }</span>
            <button onclick={store.act(|_| Action::Run)}>{ "Try again" }</button>
        </div>
    })
}
