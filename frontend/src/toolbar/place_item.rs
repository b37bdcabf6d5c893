//! A menu's link to a place in the playground.

use yew::prelude::*;

use crate::state::{Action, Place, Store};

pub fn place_item(store: &Store, place: Place, title: &str, detail: &str) -> Html {
    html! {
        <button
            class="menu-item"
            aria-current={(store.place == place).to_string()}
            onclick={store.act(move |_| Action::Go(place.clone()))}
        >
            <span>{ title }<small>{ detail }</small></span>
        </button>
    }
}
