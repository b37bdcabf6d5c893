//! Two panes with a divider that pointer and keyboard can move.

use web_sys::Element;
use yew::prelude::*;

use super::when;
use crate::storage;

const SMALLEST: f64 = 15.0;
const STEP: f64 = 3.0;

#[derive(PartialEq, Properties)]
pub struct SplitProps {
    /// Its class, and the name under which the browser keeps its position.
    pub name: &'static str,
    /// The first pane's share, in percent.
    pub initial: f64,
    /// The panes lie one above the other.
    #[prop_or_default]
    pub stacked: bool,
    pub first: Html,
    pub second: Html,
}

#[component]
pub fn Split(props: &SplitProps) -> Html {
    let &SplitProps { name, initial, stacked, .. } = props;
    let key = format!("split.{name}");
    let (share, root) = (use_state(|| storage::read(&key).unwrap_or(initial)), use_node_ref());
    let now = *share;
    let set = Callback::from(move |wanted: f64| {
        let allowed = wanted.clamp(SMALLEST, 100.0 - SMALLEST);
        storage::write(&key, &allowed);
        share.set(allowed);
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = when(&set, {
        let root = root.clone();
        move |event: PointerEvent| {
            let area = root.cast::<Element>()?.get_bounding_client_rect();
            let fraction = if stacked {
                (f64::from(event.client_y()) - area.top()) / area.height()
            } else {
                (f64::from(event.client_x()) - area.left()) / area.width()
            };
            let is_dragged = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
            is_dragged.then_some(fraction * 100.0)
        }
    });
    let onkeydown = when(&set, move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => Some(now - STEP),
        "ArrowRight" | "ArrowDown" => Some(now + STEP),
        _ => None,
    });
    html! {
        <div
            class={classes!("split", name, stacked.then_some("stacked"))}
            ref={root}
            ~style={format!("--share: {now}%")}
        >
            { props.first.clone() }
            <div
                class="divider"
                role="separator"
                tabindex="0"
                aria-label="Resize the panes"
                aria-orientation={if stacked { "horizontal" } else { "vertical" }}
                aria-valuenow={(now as u8).to_string()}
                {onpointerdown}
                {onpointermove}
                {onkeydown}
                ondblclick={set.reform(move |_| initial)}
            />
            { props.second.clone() }
        </div>
    }
}
