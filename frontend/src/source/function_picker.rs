//! Chooses the function that is called, or that the views of a caller's run show.

use mlirplay_values::signature::Function;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::state::{Action, Edit, use_store};

#[derive(PartialEq, Properties)]
pub struct FunctionPickerProps {
    pub label: &'static str,
}

#[component]
pub fn FunctionPicker(props: &FunctionPickerProps) -> Html {
    let (store, select) = (use_store(), use_node_ref());
    let chosen = store.function().map(|function| function.name.clone()).unwrap_or_default();
    // Once the user has picked, the browser ignores the options' `selected` attribute.
    use_effect({
        let (select, chosen) = (select.clone(), chosen.clone());
        move || select.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(&chosen))
    });
    let onchange = store.act(|event: Event| {
        Action::Edit(Edit::Entry(event.target_unchecked_into::<HtmlSelectElement>().value()))
    });
    let option = |Function { name, public, .. }: &Function| {
        html!(
            <option value={name.clone()}>
                { format!("@{name}{}", if *public { "" } else { " (private)" }) }
            </option>
        )
    };
    let functions = &store.inspection.functions;
    html! {
        <select
            ref={select}
            aria-label={props.label}
            data-testid="entry"
            disabled={functions.is_empty()}
            {onchange}
        >
            if chosen.is_empty() { <option value="" disabled=true>{ "Function" }</option> }
            { for functions.iter().map(option) }
        </select>
    }
}
