//! Buttons, switches and choices.

use gloo::file::File;
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Icon;
use crate::{bindings, files};

#[derive(PartialEq, Properties)]
pub struct IconButtonProps {
    pub icon: Icon,
    pub label: AttrValue,
    pub onclick: Callback<MouseEvent>,
    /// Makes it a switch.
    #[prop_or_default]
    pub pressed: Option<bool>,
}

#[component]
pub fn IconButton(props: &IconButtonProps) -> Html {
    let IconButtonProps { icon, label, onclick, pressed } = props;
    let pressed = pressed.map(|pressed| pressed.to_string());
    html!(
        <button class="quiet square" title={label} aria-label={label} aria-pressed={pressed} {onclick}>
            { icon.html() }
        </button>
    )
}

#[derive(PartialEq, Properties)]
pub struct CopyButtonProps {
    pub text: AttrValue,
    #[prop_or(AttrValue::Static("Copy"))]
    pub label: AttrValue,
    #[prop_or(classes!("quiet"))]
    pub class: Classes,
}

#[component]
pub fn CopyButton(props: &CopyButtonProps) -> Html {
    let copied = use_state(|| None);
    let (icon, report) = match *copied {
        None => (Icon::Copy, None),
        Some(true) => (Icon::Check, Some(html!(<span class="unseen" role="status">{ "Copied" }</span>))),
        Some(false) => (Icon::Error, Some(html!(<span role="status">{ "(the browser refused)" }</span>))),
    };
    let text = props.text.clone();
    let onclick = move |_| {
        let (text, copied) = (text.clone(), copied.clone());
        spawn_local(async move {
            copied.set(Some(bindings::copy(&text).await.is_ok()));
            TimeoutFuture::new(2000).await;
            copied.set(None);
        });
    };
    html!(<button class={props.class.clone()} {onclick}>{ icon.html() }{ &props.label }{ report }</button>)
}

#[derive(PartialEq, Properties)]
pub struct FileButtonProps {
    pub label: AttrValue,
    pub accept: AttrValue,
    pub class: Classes,
    pub onfile: Callback<File>,
    pub children: Html,
}

#[component]
pub fn FileButton(props: &FileButtonProps) -> Html {
    let onfile = props.onfile.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = files::first(input.files()) {
            onfile.emit(file);
        }
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
    };
    html! {
        <label class={classes!("file-button", props.class.clone())} title={&props.label}>
            <input type="file" class="unseen" accept={&props.accept} aria-label={&props.label} {onchange} />
            { props.children.clone() }
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct CheckProps {
    pub label: AttrValue,
    pub checked: bool,
    pub onchange: Callback<bool>,
    #[prop_or_default]
    pub hint: Option<AttrValue>,
    #[prop_or_default]
    pub disabled: bool,
    #[prop_or_default]
    pub testid: Option<AttrValue>,
}

#[component]
pub fn Check(props: &CheckProps) -> Html {
    let onchange =
        props.onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! {
        <label class="check">
            <input
                type="checkbox"
                checked={props.checked}
                disabled={props.disabled}
                data-testid={props.testid.clone()}
                {onchange}
            />
            <span>{ &props.label }if let Some(hint) = &props.hint { <small>{ hint }</small> }</span>
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct SegmentedProps<T: PartialEq> {
    pub label: AttrValue,
    pub options: Vec<(T, AttrValue)>,
    pub selected: T,
    pub onselect: Callback<T>,
}

/// A choice among a few options, all in sight.
#[component]
pub fn Segmented<T: Clone + PartialEq + 'static>(props: &SegmentedProps<T>) -> Html {
    let option = |(value, name): &(T, AttrValue)| {
        let (pressed, value) = (*value == props.selected, value.clone());
        segment(name, pressed, props.onselect.reform(move |_| value.clone()))
    };
    segments(&props.label, props.options.iter().map(option).collect())
}

fn segment(name: &AttrValue, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html!(<button aria-pressed={pressed.to_string()} {onclick}>{ name }</button>)
}

fn segments(label: &AttrValue, segments: Html) -> Html {
    html!(<div class="segmented" role="group" aria-label={label}>{ segments }</div>)
}
