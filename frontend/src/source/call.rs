//! The form for a function's arguments. A caller takes its place.

use mlirplay_values::signature::Function;
use mlirplay_values::types::Slot;
use yew::prelude::*;

use super::argument::ArgumentField;
use super::function_picker::FunctionPicker;
use crate::lazy::{Lazy, Part};
use crate::state::{Action, Direction, Edit, Pane, use_store};
use crate::widgets::{Icon, IconButton, Menu};
use crate::{enlarge, files};

#[component]
pub fn CallPane() -> Html {
    let store = use_store();
    if store.request.caller.is_some() || store.is_generating_caller {
        return html! {
            <section
                key="caller"
                class={classes!("pane", "call-pane", "caller-pane", enlarge::class(&store, Pane::Call))}
                aria-label="The caller"
                data-testid="caller"
            >
                <Lazy part={Part::Caller} />
            </section>
        };
    }
    let undone = match store.next_step(Direction::Undo) {
        Some(Edit::Arguments(_)) => Some("Bring back the arguments (Ctrl+Z)"),
        Some(Edit::Caller(_)) => Some("Bring back the caller (Ctrl+Z)"),
        _ => None,
    };
    let function = store.function();
    let slots = function.map_or(&[][..], |function| &function.arguments);
    // A field that was reused would take its undo history along to another function or document.
    let form = format!("{}/{}", store.document.id, function.map_or("", |function| &function.name));
    let field = |(index, (slot, text)): (usize, (&Slot, String))| {
        html! {
            <ArgumentField
                key={format!("{form}/{index}")}
                {index}
                slot={slot.clone()}
                {text}
                abi={store.abi()}
                onchange={store.act(move |text| Action::Edit(Edit::Argument(index, text)))}
                onclear={store.act(move |()| Action::Replace(Edit::Argument(index, String::new())))}
                onfile={store.with(move |store, file| files::open_as_argument(store, file, index))}
            />
        }
    };
    let remark = match function {
        Some(_) if slots.is_empty() => Some("This function takes no arguments."),
        None if store.inspection.functions.is_empty() && store.is_inspected() => {
            Some("Write a function, and its arguments appear here.")
        }
        _ => None,
    };
    html! {
        <section
            class={classes!("pane", "call-pane", enlarge::class(&store, Pane::Call))}
            aria-label="The call"
            data-testid="call"
        >
            <div class="bar">
                <FunctionPicker label="Function to call" />
                <h2>{ function.and_then(results) }</h2>
                if let Some(title) = undone {
                    <button
                        class="quiet"
                        data-testid="undo"
                        {title}
                        onclick={store.act(|_| Action::Step(Direction::Undo))}
                    >
                        { "Undo" }
                    </button>
                }
                if store.request.args.is_some() {
                    <IconButton
                        icon={Icon::Reset}
                        label="Make up the arguments"
                        onclick={store.act(|_| Action::Replace(Edit::Arguments(None)))}
                    />
                }
                <Menu label="C caller" icon={Icon::Plus} testid="add-caller" class="end add-caller">
                    <Lazy part={Part::CallerItems} />
                </Menu>
                { enlarge::button(&store, Pane::Call) }
            </div>
            <div class="scroll arguments">
                <>{ for slots.iter().zip(store.args()).enumerate().map(field) }</>
                if let Some(remark) = remark { <p class="faint remark">{ remark }</p> }
            </div>
        </section>
    }
}

fn results(function: &Function) -> Option<Html> {
    let types: Vec<_> = function.results.iter().map(|slot| slot.text.as_str()).collect();
    (!types.is_empty()).then(|| html!(<code class="faint">{ "→ " }{ types.join(", ") }</code>))
}
