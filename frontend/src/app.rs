//! The page's layout.

use yew::prelude::*;

use crate::effects::{current_place, use_effects};
use crate::lessons::Course;
use crate::panes::RunPane;
use crate::source::{CallPane, SourcePane};
use crate::state::{Action, Place, Preferences, State, Store, use_new_store};
use crate::toolbar::{EmbedToolbar, Toolbar};
use crate::widgets::{Icon, IconButton, Split, prose};

#[component]
pub fn App() -> Html {
    let store = use_new_store(|| {
        let (place, tab) = current_place();
        State::new(place, tab, Preferences::load())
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
                { notice(&store) }
                <main>
                    if let Place::Lessons(slug) = &store.place { <Course slug={slug.clone()} /> }
                    <Split key={name} {name} first={program} second={html!(<RunPane />)} />
                </main>
            </div>
        </ContextProvider<Store>>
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
