//! The list of steps, with the passes that changed nothing folded away.

use yew::prelude::*;

use super::steps::{Step, StepId};
use crate::widgets::{Check, rove};
use crate::words;

#[derive(PartialEq)]
pub struct Row {
    id: StepId,
    title: String,
    figures: String,
    changed: bool,
    /// How many of its lines come from the traced source line.
    traced: usize,
}

pub fn rows(steps: &[Step], line: Option<u32>) -> Vec<Row> {
    let row = |step: &Step| {
        let figures = match step.stage {
            Some(stage) => format!(
                "{} · {}",
                words::count(stage.op_count as usize, "op"),
                words::duration(stage.time_ns)
            ),
            None => words::count(step.text.lines().count(), "line"),
        };
        Row {
            id: step.id,
            title: step.title.to_owned(),
            figures,
            changed: step.changed(),
            traced: step.lines_from(line).count(),
        }
    };
    steps.iter().map(row).collect()
}

#[derive(PartialEq, Properties)]
pub struct StepListProps {
    pub rows: Vec<Row>,
    pub selected: StepId,
    pub onselect: Callback<StepId>,
}

#[component]
pub fn StepList(props: &StepListProps) -> Html {
    let (list, shows_all) = (use_node_ref(), use_state(|| false));
    let item = |row: &Row| {
        let (id, is_selected) = (row.id, row.id == props.selected);
        html! {
            <button
                class={classes!("step", (!row.changed).then_some("idle"))}
                data-testid="step"
                role="option"
                aria-selected={is_selected.to_string()}
                tabindex={if is_selected { "0" } else { "-1" }}
                title={row.title.clone()}
                onclick={props.onselect.reform(move |_| id)}
            >
                <span>{ &row.title }<small>{ &row.figures }</small></span>
                if row.traced > 0 {
                    <span class="badge traced" title="Lines that come from the traced one">
                        { row.traced }
                    </span>
                }
            </button>
        }
    };
    let onkeydown = {
        let list = list.clone();
        move |event| {
            drop(rove(&list, &event, "button", ["ArrowUp", "ArrowDown"]).inspect(|step| step.click()))
        }
    };
    let (checked, idle) = (*shows_all, props.rows.iter().filter(|row| !row.changed).count());
    let shown = props.rows.iter().filter(|row| row.changed || checked || row.id == props.selected);
    html! {
        <div class="steps">
            <div role="listbox" aria-label="Steps of the lowering" ref={list} {onkeydown}>
                { for shown.map(item) }
            </div>
            if idle > 0 {
                <Check
                    label={format!("{} that changed nothing", words::count(idle, "pass"))}
                    testid="idle-passes"
                    {checked}
                    onchange={move |all| shows_all.set(all)}
                />
            }
        </div>
    }
}
