//! Shrinks a miscompiled request, and writes the `report` of it.
//!
//! A worker looks for an edit that the interpreter still finds miscompiled. The server keeps that only if the compiled
//! code is wrong too. A pass may abort on an edited program, so the worker names each edit before it tries it, and the
//! next worker goes on after that one.

mod driver;
mod report;

use mlirplay_api::debugging::{CaseSize, Reduction};
use mlirplay_api::event::Status;
use mlirplay_api::options::Options;
use mlirplay_api::pipeline::pass_name;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_protocol::compile::{CompileJob, CompileNote};
use mlirplay_protocol::interpret::{Interpretation, Purpose};
use mlirplay_protocol::reduce::{Case, ReduceOrder, Reduced};
use mlirplay_values::files::Files;
use mlirplay_values::signature::Signature;
use tokio::time::timeout;

use super::job::Job;
use super::stop::Stop;
use super::upload::Upload;
use super::{code, interpreter, variant};

#[derive(Debug, thiserror::Error)]
pub enum NotReduced {
    #[error("only a miscompiled run can be reduced, and this one ends `{}`{}", .0.name(), .1.as_ref().map_or(String::new(), |cause| format!(": {cause}")))]
    NotMiscompiled(Status, Option<String>),
    #[error("a reduction needs the interpreter, which gave up on this program")]
    NotInterpreted,
    #[error("{0}")]
    Failed(Stop),
}

impl From<Stop> for NotReduced {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop)
    }
}

struct Reducer<'a> {
    job: &'a Job,
    /// Only its ABI stays true of the smaller cases.
    signature: Signature,
    /// As in a [`ReduceOrder`].
    culprit: Option<String>,
    /// The smallest request so far, and what it came to.
    request: RunRequest,
    outcome: Outcome,
    sizes: [CaseSize; 2],
}

pub async fn reduce(job: &Job) -> Result<Reduction, NotReduced> {
    let options = Options { checked: true, repeat: 1, ..job.variant.options.clone() };
    let request = RunRequest {
        targets: vec![job.variant.target],
        views: Vec::new(),
        options,
        ..(*job.request).clone()
    };
    let outcome = variant::outcome_of(job, request.clone()).await;
    if outcome.status != Status::Miscompiled {
        return Err(NotReduced::NotMiscompiled(outcome.status, outcome.error().map(|it| it.message.clone())));
    }
    let mut reducer = Reducer::new(job, request, outcome).await?;
    let is_minimal =
        timeout(job.shared.limits.reduce_time, reducer.shrink()).await.ok().transpose()?.is_some();
    let Reducer { request, outcome, sizes, .. } = reducer;
    let (report, command) = report::write(job, &request, &outcome).await?;
    Ok(Reduction { request, sizes, is_minimal, command, report })
}

impl<'a> Reducer<'a> {
    /// Spells out all that the request leaves open, so that an edit changes nothing else.
    async fn new(job: &'a Job, mut request: RunRequest, outcome: Outcome) -> Result<Self, NotReduced> {
        let (mut first, _) = job.for_request(request.clone());
        let key = CompileJob::new(&request, &first.variant);
        let artifact = code::compile_only(&mut first, key.clone()).await?;
        let signature = artifact.entry.signature.clone();
        let culprit =
            interpreter::replay(&mut first, &key, &signature).await.culprit.map(|it| pass_name(&it.pass));
        if culprit.is_some() {
            request.options.pipeline = Some(artifact.entry.pipeline.clone());
        }
        request.options.finish = request.options.own_pipeline().is_some();
        request.entry.clone_from(&outcome.entry);
        let texts = request.args.take().or(outcome.made_up_args.clone()).unwrap_or_default();
        let image = Upload::prepare(&first, artifact).await?.image;
        // A report brings no files.
        let spell = move |(at, text): (usize, String)| match image.arguments().get(at) {
            Some(argument) if text.trim_start().starts_with('@') => argument.value(u64::MAX).literal(),
            _ => text,
        };
        request.args = Some(first.compute(|_| Ok(texts.into_iter().enumerate().map(spell).collect())).await?);
        request.files = Files::default();
        let mut reducer = Self { job, signature, culprit, request, outcome, sizes: Default::default() };
        // Past the last edit, a worker only measures the case.
        let measured = reducer.try_edits(usize::MAX, drop).await?.ok_or(NotReduced::NotInterpreted)?;
        reducer.sizes = [measured.size; 2];
        Ok(reducer)
    }

    /// Goes through the edits again and again, until none of them helps.
    async fn shrink(&mut self) -> Result<(), Stop> {
        let (mut first_edit, mut has_shrunk) = (0, false);
        loop {
            match self.next_case(first_edit).await? {
                Some((edit, Some(case))) if self.confirm(&case).await => {
                    (first_edit, has_shrunk) = (edit, true)
                }
                Some((edit, _)) => first_edit = edit + 1,
                None if std::mem::take(&mut has_shrunk) => first_edit = 0,
                None => return Ok(()),
            }
        }
    }

    /// The edit at which the worker stopped, with its case unless the worker died of it. `None` if no edit is left.
    async fn next_case(&self, first_edit: usize) -> Result<Option<(usize, Option<Case>)>, Stop> {
        let mut last_tried = None;
        Ok(match self.try_edits(first_edit, |edit| last_tried = Some(edit.max(first_edit))).await? {
            Some(reduced) => last_tried.zip(reduced.smaller.map(Some)),
            None => last_tried.zip(Some(None)),
        })
    }

    /// `None` if the worker gave up. `on_edit` gets the number of each edit before it is tried.
    async fn try_edits(
        &self,
        first_edit: usize,
        mut on_edit: impl FnMut(usize),
    ) -> Result<Option<Reduced>, Stop> {
        let (mut job, _) = self.job.for_request(self.request.clone());
        let purpose = Purpose::Reduce(ReduceOrder { first_edit, culprit: self.culprit.clone() });
        let key = CompileJob::new(&job.request, &job.variant);
        let order = interpreter::order(&job, &key, Some(&self.signature), purpose);
        let follow = |note| {
            if let CompileNote::Trying(edit) = note {
                on_edit(edit);
            }
        };
        Ok(match interpreter::ask(&mut job, order, follow).await? {
            Interpretation::Reduced(reduced) => Some(*reduced),
            _ => None,
        })
    }

    async fn confirm(&mut self, Case { source, args, pipeline, size }: &Case) -> bool {
        let options = Options { pipeline: pipeline.clone(), section: None, ..self.request.options.clone() };
        let request =
            RunRequest { source: source.clone(), args: Some(args.clone()), options, ..self.request.clone() };
        let outcome = variant::outcome_of(self.job, request.clone()).await;
        let pass = |outcome: &Outcome| outcome.error().and_then(|error| error.pass.clone());
        let is_confirmed = outcome.status == Status::Miscompiled && pass(&outcome) == pass(&self.outcome);
        if is_confirmed {
            (self.request, self.outcome) = (request, outcome);
            self.sizes[1] = *size;
        }
        is_confirmed
    }
}
