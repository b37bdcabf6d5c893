//! The bar along the top.

mod drafts;
mod embed;
mod help;
mod open;
mod options;
mod place_item;
mod share;

use mlirplay_targets::Target;
use yew::prelude::*;

use crate::lazy::{Lazy, Part};
use crate::state::{Action, Edit, Place, Store, use_store};
use crate::widgets::{Check, Icon, Menu};
use open::{ExampleItems, FileItems};
use options::summary;

pub use embed::EmbedToolbar;
pub use help::Help;
pub use options::Options;
pub use share::SharePanel;

#[component]
pub fn Toolbar() -> Html {
    let store = use_store();
    let in_lessons = matches!(store.place, Place::Lessons(_));
    let toggle_lessons =
        store.act(move |_| Action::Go(if in_lessons { Place::Home } else { Place::Lessons(None) }));
    html! {
        <header class="toolbar">
            <nav aria-label="Documents">
                <h1><a href="/">{ "mlirplay" }</a></h1>
                <Menu label="File" testid="file"><FileItems /></Menu>
                <Menu label="Examples" testid="examples" class="wide"><ExampleItems /></Menu>
                <button
                    class="quiet"
                    data-testid="lessons"
                    aria-pressed={in_lessons.to_string()}
                    onclick={toggle_lessons}
                >
                    { "Lessons" }
                </button>
                <Menu label="Help" class="wide"><Lazy part={Part::Help} /></Menu>
            </nav>
            { targets(&store) }
            <Menu label={summary(&store.request)} testid="options" class="end"><Lazy part={Part::Options} /></Menu>
            { run_and_stop(&store) }
            <Menu label="Share" icon={Icon::Link} testid="share" class="end wide"><Lazy part={Part::Share} /></Menu>
        </header>
    }
}

fn targets(store: &Store) -> Html {
    let switch = |target: Target| {
        html! {
            <Check
                label={target.label}
                testid={format!("target-{target}")}
                checked={store.request.targets.contains(&target)}
                disabled={store.request.targets == [target]}
                onchange={store.act(move |on| Action::Edit(Edit::Target(target, on)))}
            />
        }
    };
    html!(<div class="targets" role="group" aria-label="Targets">{ for Target::ALL.map(switch) }</div>)
}

fn run_and_stop(store: &Store) -> Html {
    html! {
        <div class="run-and-stop">
            <button
                class="primary"
                data-testid="run"
                title="Run (Ctrl+Enter)"
                onclick={store.with(|store, _| store.run_and_reveal())}
            >
                { Icon::Play.html() }
                { "Run" }
            </button>
            <button
                class="square"
                data-testid="stop"
                title="Stop (Ctrl+.)"
                aria-label="Stop"
                disabled={!store.is_busy()}
                onclick={store.act(|_| Action::Stop)}
            >
                { Icon::Stop.html() }
            </button>
        </div>
    }
}
