//! The page's layout.

use yew::prelude::*;

use crate::effects::{current_place, use_effects};
use crate::lazy::{Lazy, Part};
use crate::notices::notices;
use crate::panes::RunPane;
use crate::source::{CallPane, SourcePane};
use crate::state::{Place, Preferences, State, Store, use_new_store};
use crate::toolbar::{EmbedToolbar, Toolbar};
use crate::widgets::Split;

#[component]
pub fn App() -> Html {
    let store = use_new_store(|| {
        let (place, fragment) = current_place();
        State::new(place, fragment, Preferences::load())
    });
    use_effects(&store);
    let is_embedded = matches!(store.place, Place::Embed(_));
    let name = if matches!(store.place, Place::Lessons(_)) { "beside-lesson" } else { "workspace" };
    let program = html!(
        <Split name="program" stacked=true first={html!(<SourcePane />)} second={html!(<CallPane />)} />
    );
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <div class={classes!("app", is_embedded.then_some("embedded"))}>
                if let Place::Embed(id) = &store.place { <EmbedToolbar id={id.clone()} /> } else { <Toolbar /> }
                { notices(&store) }
                <main>
                    if let Place::Lessons(_) = &store.place { <Lazy part={Part::Lessons} /> }
                    <Split key={name} {name} first={program} second={html!(<RunPane />)} />
                </main>
            </div>
        </ContextProvider<Store>>
    }
}
