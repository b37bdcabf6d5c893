//! Two panes with a divider that pointer and keyboard can move.

use web_sys::{DomRect, Element};
use yew::prelude::*;

use super::when;
use crate::storage;

const SMALLEST_PERCENT: f64 = 10.0;
const STEP_PIXELS: f64 = 32.0;

#[derive(PartialEq, Properties)]
pub struct SplitProps {
    /// Its class, and the name under which the browser keeps its position.
    pub name: &'static str,
    /// The panes lie one above the other.
    #[prop_or_default]
    pub stacked: bool,
    pub first: Html,
    pub second: Html,
}

/// The stylesheet places the divider until it is moved, and again after a double click.
#[component]
pub fn Split(props: &SplitProps) -> Html {
    let &SplitProps { name, stacked, .. } = props;
    let key = format!("split.{name}");
    let (share, root) = (use_state(|| storage::read::<f64>(&key)), use_node_ref());
    let percent = *share;
    let set = Callback::from(move |percent: Option<f64>| {
        storage::write(&key, &percent);
        share.set(percent);
    });
    let extent =
        move |area: DomRect| if stacked { (area.top(), area.height()) } else { (area.left(), area.width()) };
    let move_to = when(&set, {
        let root = root.clone();
        move |pixel: f64| {
            let (start, length) = extent(root.cast::<Element>()?.get_bounding_client_rect());
            Some(Some(((pixel - start) / length * 100.0).clamp(SMALLEST_PERCENT, 100.0 - SMALLEST_PERCENT)))
        }
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = when(&move_to, move |event: PointerEvent| {
        let is_dragged = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        is_dragged.then(|| f64::from(if stacked { event.client_y() } else { event.client_x() }))
    });
    let onkeydown = when(&move_to, move |event: KeyboardEvent| {
        let (at, _) = extent(event.target_unchecked_into::<Element>().get_bounding_client_rect());
        match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => Some(at - STEP_PIXELS),
            "ArrowRight" | "ArrowDown" => Some(at + STEP_PIXELS),
            _ => None,
        }
    });
    let rounded = percent.map(|percent| (percent as u8).to_string());
    let tracks = percent.map(|percent| format!("--tracks: {percent}% 1px minmax(0, 1fr)"));
    html! {
        <div
            class={classes!("split", name, stacked.then_some("stacked"))}
            ref={root}
            ~style={tracks.unwrap_or_default()}
        >
            { props.first.clone() }
            <div
                class="divider"
                role="separator"
                tabindex="0"
                aria-label="Resize the panes"
                aria-orientation={if stacked { "horizontal" } else { "vertical" }}
                aria-valuenow={rounded}
                {onpointerdown}
                {onpointermove}
                {onkeydown}
                ondblclick={set.reform(|_| None)}
            />
            { props.second.clone() }
        </div>
    }
}
