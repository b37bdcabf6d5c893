//! The list of steps, with the passes that changed nothing folded away.

use mlirplay_api::debugging::{StageAgreement, StageResults};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::results::result_of;
use super::steps::CodeView;
use crate::widgets::{Check, Icon, rove};
use crate::words;

#[derive(PartialEq)]
pub struct Row {
    id: String,
    title: String,
    figures: String,
    changed: bool,
    failed: bool,
    /// It is LLVM IR or assembly.
    is_output: bool,
    /// How many of its lines come from the traced source line.
    traced: usize,
    /// How the program's result after it compares with the reference.
    agreement: Option<StageAgreement>,
    is_culprit: bool,
}

pub fn rows(
    steps: &[CodeView],
    line: Option<u32>,
    results: Option<&StageResults>,
    culprit: Option<usize>,
) -> Vec<Row> {
    let row = |(at, step): (usize, &CodeView)| {
        let figures = match step.stage {
            Some(stage) if stage.failed => "failed".to_owned(),
            Some(stage) => format!(
                "{} · {}",
                words::count(stage.op_count as usize, "op"),
                words::duration(stage.time_ns)
            ),
            None => words::count(step.text.lines().count(), "line"),
        };
        Row {
            id: step.id.clone(),
            title: step.title.trim_start_matches("transform.").to_owned(),
            figures,
            changed: step.changed() || step.failed(),
            failed: step.failed(),
            is_output: step.language != "mlir",
            traced: step.lines_from(line).count(),
            agreement: result_of(results, at)
                .map(|it| it.agreement)
                .filter(|&it| it != StageAgreement::NotRun),
            is_culprit: culprit == Some(at),
        }
    };
    steps.iter().enumerate().map(row).collect()
}

#[derive(PartialEq, Properties)]
pub struct StepListProps {
    pub rows: Vec<Row>,
    pub selected: String,
    pub onselect: Callback<String>,
}

#[component]
pub fn StepList(props: &StepListProps) -> Html {
    let (list, passes, shows_all) = (use_node_ref(), use_node_ref(), use_state(|| false));
    use_effect_with((passes.clone(), props.selected.clone(), props.rows.len()), |(passes, ..)| {
        scroll_to_selected(passes);
    });
    let item = |row: &Row| {
        let (id, is_selected) = (row.id.clone(), row.id == props.selected);
        html! {
            <button
                class={classes!("step", (!row.changed).then_some("idle"), (row.failed || row.is_culprit).then_some("failed"))}
                data-testid="step"
                role="option"
                aria-selected={is_selected.to_string()}
                tabindex={if is_selected { "0" } else { "-1" }}
                title={row.title.clone()}
                onclick={props.onselect.reform(move |_| id.clone())}
            >
                <span>{ &row.title }<small>{ &row.figures }</small></span>
                if row.is_culprit {
                    <span class="badge bad" data-testid="culprit">{ "first wrong" }</span>
                } else if let Some(agreement) = row.agreement {
                    <span class={classes!("agreement", agreement.is_wrong().then_some("wrong"))} title={agreement.words()}>
                        { if agreement.is_wrong() { Icon::Close.html() } else { Icon::Check.html() } }
                        <span class="unseen">{ agreement.words() }</span>
                    </span>
                }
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
    // The last steps stay in sight however many passes there are.
    html! {
        <div class="steps">
            <div role="listbox" aria-label="Steps of the lowering" ref={list} {onkeydown}>
                <div class="passes" role="group" ref={passes}>
                    { for shown.clone().filter(|row| !row.is_output).map(&item) }
                </div>
                <div class="outputs" role="group">{ for shown.filter(|row| row.is_output).map(&item) }</div>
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

/// `scrollIntoView` would also scroll the page, and the one that embeds it.
fn scroll_to_selected(passes: &NodeRef) -> Option<()> {
    let passes = passes.cast::<Element>()?;
    let step: HtmlElement = passes.query_selector("[aria-selected=true]").ok()??.unchecked_into();
    let lowest = step.offset_top() + step.offset_height() - passes.client_height();
    passes.set_scroll_top(passes.scroll_top().max(lowest).min(step.offset_top()));
    Some(())
}
