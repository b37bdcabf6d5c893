//! The drafts in the File menu, each of which can be opened, renamed and deleted.

use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::place_item::place_item;
use crate::drafts::{self, Summary};
use crate::effects::use_task;
use crate::state::{Action, Place, Store, use_store};
use crate::widgets::{Icon, IconButton};
use crate::{bindings, words};

/// What is being done to one of the drafts, by its id.
#[derive(Clone, PartialEq)]
enum Doing {
    Nothing,
    Renaming(String),
    Deleting(String),
}

#[component]
pub fn DraftItems() -> Html {
    let (store, list, field) = (use_store(), use_state(Vec::new), use_node_ref());
    let doing = use_state(|| Doing::Nothing);
    let set_list = list.setter();
    use_task((*doing).clone(), async move { set_list.set(drafts::all().await) });
    use_effect_with(((*doing).clone(), field.clone()), |(_, field)| {
        field.cast::<HtmlElement>().map(|field| field.focus());
    });
    let begin = |next: Doing| {
        let doing = doing.setter();
        Callback::from(move |_| doing.set(next.clone()))
    };
    let row = |draft: &Summary| {
        let (id, label) = (&draft.id, draft.label());
        let content = if *doing == Doing::Renaming(id.clone()) {
            name_field(&store, draft, &field, doing.setter())
        } else if *doing == Doing::Deleting(id.clone()) {
            let (id, doing) = (id.clone(), doing.setter());
            let onclick =
                store.with(move |store, _| spawn_local(delete(store.clone(), id.clone(), doing.clone())));
            html! {
                <>
                    <span>{ format!("Delete {label} for good?") }</span>
                    <button class="danger" {onclick}>{ "Delete" }</button>
                    <button ref={field.clone()} onclick={begin(Doing::Nothing)}>{ "Keep" }</button>
                </>
            }
        } else {
            html! {
                <>
                    { place_item(&store, Place::Draft(id.clone()), label, &details(draft)) }
                    <IconButton
                        icon={Icon::Pencil}
                        label={format!("Rename {label}")}
                        onclick={begin(Doing::Renaming(id.clone()))}
                    />
                    <IconButton
                        icon={Icon::Trash}
                        label={format!("Delete {label}")}
                        onclick={begin(Doing::Deleting(id.clone()))}
                    />
                </>
            }
        };
        html!(<div class="draft" data-testid="draft">{ content }</div>)
    };
    html! {
        if !list.is_empty() {
            <h3>{ "Drafts in this browser" }</h3>
            { for list.iter().map(row) }
        }
    }
}

fn details(draft: &Summary) -> String {
    let function = if draft.name.is_some() { format!("{}, ", draft.title) } else { String::new() };
    let age = words::age((js_sys::Date::now() as u64).saturating_sub(draft.saved));
    let (lines, age) = (words::count(draft.lines, "line"), if draft.unsaved { "not saved" } else { &age });
    format!("{function}{lines}, {age}{}", if draft.from_link { ", from a link" } else { "" })
}

/// Enter, or leaving the field, renames. With no name, a draft goes by its function again.
fn name_field(store: &Store, draft: &Summary, field: &NodeRef, doing: UseStateSetter<Doing>) -> Html {
    let (id, done) = (draft.id.clone(), doing.clone());
    let onchange = store.with(move |store, event: Event| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        let name = Some(typed.trim().to_owned()).filter(|name| !name.is_empty());
        spawn_local(rename(store.clone(), id.clone(), name, done.clone()));
    });
    let name = draft.name.clone().unwrap_or_default();
    let onkeydown = {
        let name = name.clone();
        move |event: KeyboardEvent| {
            let field = event.target_unchecked_into::<HtmlInputElement>();
            if event.key() == "Escape" {
                field.set_value(&name);
            }
            if matches!(&*event.key(), "Enter" | "Escape") && field.value() == name {
                doing.set(Doing::Nothing);
            }
            // The menu would take Home, End and Escape for itself.
            event.stop_propagation();
        }
    };
    // The `value` attribute would reset what is being typed at each render.
    html! {
        <input
            ref={field.clone()}
            ~defaultValue={name}
            placeholder={draft.title.clone()}
            aria-label="The draft's name"
            maxlength="100"
            {onchange}
            {onkeydown}
        />
    }
}

async fn rename(store: Store, id: String, name: Option<String>, doing: UseStateSetter<Doing>) {
    store.dispatch(match bindings::rename_draft(&id, name.as_deref()).await {
        Ok(()) => Action::Renamed { id, name },
        Err(_) => Action::Notify(Some("The browser refused to store the new name.".to_owned())),
    });
    doing.set(Doing::Nothing);
}

async fn delete(store: Store, id: String, doing: UseStateSetter<Doing>) {
    // If the browser refuses, the draft is listed again.
    let _ = bindings::delete_draft(&id).await;
    store.dispatch(Action::Deleted(id));
    doing.set(Doing::Nothing);
}
