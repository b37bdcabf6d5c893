//! A button that opens a panel below itself.

use gloo::events::EventListener;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::{Icon, rove, when};

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub label: AttrValue,
    /// In place of the chevron.
    #[prop_or_default]
    pub icon: Option<Icon>,
    /// `end` aligns the panel with the button's right edge.
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub testid: Option<AttrValue>,
    /// They exist only while the menu is open. Choosing a `.menu-item` closes it.
    pub children: Html,
}

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let (open, root, button) = (use_state_eq(|| false), use_node_ref(), use_node_ref());
    use_effect_with((*open, open.setter(), root.clone()), |(is_open, open, root)| {
        let close_from_outside = |name| {
            let (open, root) = (open.clone(), root.clone());
            EventListener::new(&document(), name, move |event| {
                let target = event.target().and_then(|target| target.dyn_into().ok());
                if root.get().is_some_and(|root| !root.contains(target.as_ref())) {
                    open.set(false);
                }
            })
        };
        let listeners = is_open.then(|| ["pointerdown", "focusin"].map(close_from_outside));
        move || drop(listeners)
    });
    let popup = use_node_ref();
    use_effect_with((*open, popup.clone()), |(_, popup)| {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        popup
            .cast::<Element>()
            .inspect(|popup| popup.scroll_into_view_with_scroll_into_view_options(&options));
    });
    let close = {
        let (open, button) = (open.clone(), button.clone());
        Callback::from(move |()| {
            open.set(false);
            button.cast::<HtmlElement>().map(|button| button.focus());
        })
    };
    let is_open = *open;
    let onkeydown = {
        let (close, root) = (close.clone(), root.clone());
        move |event: KeyboardEvent| match event.key().as_str() {
            "Escape" if is_open => {
                event.prevent_default();
                close.emit(());
            }
            _ => drop(rove(&root, &event, "button.menu-item, .menu-item input", ["ArrowUp", "ArrowDown"])),
        }
    };
    let close_after = |selector: &'static str| {
        when(&close, move |event: Event| {
            event.target_unchecked_into::<Element>().closest(selector).ok().flatten().map(drop)
        })
    };
    let onclick = close_after("button.menu-item").reform(MouseEvent::into);
    html! {
        <div class={classes!("menu", props.class.clone())} ref={root} {onkeydown}>
            <button
                class="quiet"
                ref={button}
                aria-expanded={is_open.to_string()}
                data-testid={props.testid.clone()}
                onclick={move |_| open.set(!is_open)}
            >
                if let Some(icon) = props.icon {
                    { icon.html() }
                    { &props.label }
                } else {
                    { &props.label }
                    { Icon::Chevron.html() }
                }
            </button>
            if is_open {
                <div class="popup" ref={popup} {onclick} onchange={close_after(".menu-item")}>
                    { props.children.clone() }
                </div>
            }
        </div>
    }
}
