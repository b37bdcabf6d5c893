//! What the program gives after each step, and which step is to blame for a wrong result.

use std::rc::Rc;

use mlirplay_api::debugging::{StageAgreement, StageResult, StageResults};
use mlirplay_api::event::Status;
use yew::prelude::*;

use super::steps::CodeView;
use crate::api;
use crate::differences::Differences;
use crate::effects::use_task;
use crate::reduce::Reduce;
use crate::state::{Store, VariantRun};
use crate::widgets::prose;

/// Of a result that agrees, the start is quoted.
const QUOTED_ELEMENTS: usize = 6;

/// Those of the run that is on show, once they have come.
#[hook]
pub fn use_stage_results(store: &Store, run: Option<&VariantRun>) -> Option<Rc<StageResults>> {
    let fetched = use_state(|| None);
    let is_interpreted =
        |run: &&VariantRun| run.status == Some(Status::Miscompiled) || run.verification.is_interpreted();
    let key =
        run.filter(is_interpreted).filter(|_| !store.run.is_running()).map(|run| (store.run.id, run.target));
    let (run, set) = (store.run.clone(), fetched.setter());
    use_task(key, async move {
        if let Some((_, target)) = key {
            let failed = |error: api::ApiError| StageResults {
                remark: Some(error.message),
                ..StageResults::default()
            };
            set.set(Some((
                key,
                Rc::new(api::stage_results(&run.request_on(target)).await.unwrap_or_else(failed)),
            )));
        }
    });
    fetched.as_ref().filter(|(own, _)| *own == key).map(|(_, results)| results.clone())
}

/// The steps are numbered as the stages are, with the input first.
pub fn result_of(results: Option<&StageResults>, step: usize) -> Option<&StageResult> {
    results?.stages.iter().find(|result| result.stage == step)
}

/// Past the stages that the interpreter knows, the run's own search has found it.
pub fn culprit(steps: &[CodeView], run: &VariantRun, results: Option<&StageResults>) -> Option<usize> {
    let pass = run.error().filter(|_| run.is_miscompiled())?.pass.as_deref()?;
    results?.culprit.filter(|&step| step < steps.len()).or_else(|| {
        steps.iter().rposition(|step| step.title == pass || pass == "llvm" && step.id == "assembly")
    })
}

pub fn panel(store: &Store, run: &VariantRun, results: &StageResults, step: usize, is_culprit: bool) -> Html {
    let (result, not_run) = match result_of(Some(results), step) {
        Some(result) if result.agreement == StageAgreement::NotRun => (None, result.detail.as_deref()),
        result => (result, None),
    };
    let remark = not_run.map(|why| format!("No result after this step: {why}.")).or(results.remark.clone());
    let reduce = html!(if is_culprit { <Reduce key={store.run.id} target={run.target} /> });
    let Some(StageResult { agreement, detail, .. }) = result else {
        return html! {
            if let Some(error) = run.error().filter(|_| is_culprit) {
                <div class="stage-result wrong" data-testid="stage-result"><p>{ prose(&error.message) }</p>{ reduce }</div>
            } else if let Some(remark) = remark {
                <p class="stage-result faint">{ remark }</p>
            }
        };
    };
    if !agreement.is_wrong() {
        let first = run.reference.as_ref().and_then(|it| it.results.first()).filter(|_| detail.is_none());
        let quoted = first.map(|value| {
            let mut start = mlirplay_values::value::Value::clone(value);
            start.elements.truncate(QUOTED_ELEMENTS);
            start.literal()
        });
        let lead = match (agreement, detail) {
            (StageAgreement::Rounding, _) => "After this step, rounding could explain why ",
            (_, Some(_)) => "After this step, no difference from the reference was found. ",
            (_, None) => "After this step, the result is the reference's",
        };
        return html! {
            <p class="stage-result faint" data-testid="stage-result">
                { lead }
                { detail.as_deref() }
                if let Some(quoted) = quoted { { ": " }<code>{ quoted }</code> }
            </p>
        };
    }
    // A stage that gives the same as the one before it does not repeat that.
    let earlier =
        results.stages.iter().filter(|it| it.stage <= step && *agreement == StageAgreement::Differs);
    let values = earlier.rev().find_map(|it| it.got.clone()).zip(results.reference.clone());
    html! {
        <div class="stage-result wrong" data-testid="stage-result">
            <p>
                <b>{ if is_culprit { "This step changes the result: " } else { "After this step, the result is wrong: " } }</b>
                { detail.as_deref().map(prose) }
            </p>
            { reduce }
            if let Some((got, reference)) = values {
                <Differences own={Rc::new(got)} other={Rc::new(reference)} names={["after this step", "the reference"]} look={store.preferences.look} />
            }
        </div>
    }
}
