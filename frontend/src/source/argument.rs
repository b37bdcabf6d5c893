//! One argument's field, checked as it is typed.

use gloo::file::File;
use mlirplay_values::arguments::{self, ArgumentError};
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::types::Slot;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::cells::{self, Cells};
use crate::widgets::{FileButton, Icon, IconButton, prose, when};
use crate::{attached, files, words};

/// A browser takes seconds to lay out a field of megabytes.
const LONGEST_SHOWN: usize = 200_000;
const MOST_ROWS: usize = 6;

#[derive(PartialEq, Properties)]
pub struct ArgumentFieldProps {
    pub index: usize,
    pub slot: Slot,
    pub text: AttrValue,
    pub abi: Abi,
    pub onchange: Callback<String>,
    pub onclear: Callback<()>,
    pub onfile: Callback<File>,
}

#[component]
pub fn ArgumentField(props: &ArgumentFieldProps) -> Html {
    let ArgumentFieldProps { index, slot, text, abi, onchange, onclear, onfile } = props;
    let as_grid = use_state(|| false);
    // The server reads a file, and says if it does not fit.
    let is_attached = attached::named_by(text).is_some();
    let shape = use_memo((slot.clone(), text.clone(), *abi, is_attached), |_| {
        if is_attached { Ok(Vec::new()) } else { arguments::check(slot, text, *abi, &Limits::default()) }
    });
    let (id, error_id) = (format!("arg-{index}"), format!("arg-{index}-error"));
    let oninput =
        onchange.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let ondrop = when(onfile, |event: DragEvent| {
        let file = files::first(event.data_transfer()?.files())?;
        event.prevent_default();
        event.stop_propagation();
        Some(file)
    });
    let (shows_grid, fits_grid) =
        (*as_grid, slot.ty.numeric().is_some() && shape.as_deref().is_ok_and(cells::fits));
    html! {
        <div class="argument" {ondrop}>
            <label for={id.clone()}>
                <code>{ &slot.name }</code>
                { " " }
                <code class="type">{ &slot.text }</code>
                if let Some(origin) = &slot.origin {
                    <small class="faint">{ " " }{ origin }</small>
                }
            </label>
            if text.len() > LONGEST_SHOWN {
                <div class="large-argument">
                    { format!("{} kB of numbers", text.len() / 1000) }
                    if let Ok(shape) = &*shape { { format!(", shape {}", words::shape(shape)) } }
                    <IconButton
                        icon={Icon::Close}
                        label="Clear"
                        onclick={onclear.reform(drop)}
                    />
                </div>
            } else {
                <textarea
                    id={id.clone()}
                    data-testid={id}
                    value={text}
                    rows={text.split('\n').take(MOST_ROWS).count().to_string()}
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    placeholder="1, [1, 2], iota or random(1)"
                    aria-invalid={shape.is_err().to_string()}
                    aria-describedby={error_id.clone()}
                    {oninput}
                />
            }
            <div class="tools">
                if fits_grid || shows_grid {
                    <IconButton
                        icon={Icon::Grid}
                        label="Edit as a grid"
                        pressed={shows_grid}
                        onclick={move |_| as_grid.set(!shows_grid)}
                    />
                }
                <FileButton
                    label="Read from a .npy or CSV file"
                    accept=".npy,.npz,.safetensors,.csv,.tsv,.txt"
                    class={classes!("quiet", "square")}
                    {onfile}
                >
                    { Icon::Upload.html() }
                </FileButton>
            </div>
            if shows_grid { <Cells slot={slot.clone()} {text} abi={*abi} {onchange} /> }
            if let Err(ArgumentError { cause, help, .. }) = &*shape {
                <p class="complaint" id={error_id.clone()} data-testid={error_id} role="alert">
                    { prose(&words::sentence(cause)) }
                    if let Some(help) = help { { " " }<span class="faint">{ prose(help) }</span> }
                </p>
            }
        </div>
    }
}
