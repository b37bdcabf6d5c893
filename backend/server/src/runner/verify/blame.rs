//! Names the first pass that changes the result of a miscompiled program.
//!
//! The interpreter replays the stages whose ops it knows. The later ones are compiled, with the automatic pipeline
//! taking over after each. What is left then is LLVM.

use std::sync::Arc;

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::Status;
use mlirplay_api::options::Options;
use mlirplay_api::pipeline::{self, Pass, pass_name};
use mlirplay_protocol::compile::CompileJob;
use mlirplay_protocol::replay::{Culprit, Replay};
use mlirplay_values::expected::{Agreement, Expected};
use tokio::time::timeout;

use crate::runner::cache::Artifact;
use crate::runner::call::{self, Finished};
use crate::runner::job::Job;
use crate::runner::stop::Stop;
use crate::runner::upload::Upload;
use crate::runner::{code, interpreter};

/// What stands for the pass when the fault comes after MLIR's.
const LLVM: &str = "llvm";

/// Code that has not given the reference's answer.
pub struct Suspect<'a> {
    pub key: CompileJob,
    pub artifact: Arc<Artifact>,
    pub upload: &'a Upload,
    pub expected: Arc<Expected>,
}

struct Blame {
    pass: String,
    /// Who does it, as the subject of a sentence.
    subject: String,
    help: String,
    /// The op of the schedule, if that is at fault.
    at: Option<Position>,
    fault: Option<Diagnostic>,
}

pub async fn agreement(job: &Job, expected: Arc<Expected>, finished: &Finished) -> Result<Agreement, Stop> {
    let (returned, stdout) = (finished.returned.clone(), finished.stdout.clone());
    job.compute(move |_| Ok(expected.compare(&returned.results, &returned.arguments, &stdout))).await
}

impl Suspect<'_> {
    /// For code that returned something else. Where rounding could explain that after all, this says how.
    pub async fn judge(&self, job: &Job, finished: &Finished, difference: String) -> Result<String, Stop> {
        let replay = self.replay(job).await;
        match (&replay.culprit, self.expected.decided_by_rounding) {
            (None, Some(line)) => {
                return Ok(format!("{difference}, after the last digits decided line {line}"));
            }
            (Some(culprit), _) if self.only_rounds_otherwise(job, culprit, finished).await? => {
                let name = pass_name(&culprit.pass);
                return Ok(format!(
                    "{difference}: the pass {name} reorders or approximates, though no flag allows it"
                ));
            }
            _ => {}
        }
        Err(self.accuse(job, replay, Diagnostic::error(difference)).await)
    }

    /// People name a pass such as `affine-super-vectorize` to have a sum reordered. The planner has no such licence.
    async fn only_rounds_otherwise(
        &self,
        job: &Job,
        culprit: &Culprit,
        finished: &Finished,
    ) -> Result<bool, Stop> {
        if culprit.fault.is_some() || !self.is_the_users(&pass_name(&culprit.pass)) {
            return Ok(false);
        }
        let signature = &self.artifact.entry.signature;
        let Some(lenient) =
            interpreter::lenient_reference(&mut job.silent_helper(), &self.key, signature).await
        else {
            return Ok(false);
        };
        Ok(!matches!(agreement(job, lenient.into(), finished).await?, Agreement::Differs(_)))
    }

    fn is_the_users(&self, name: &str) -> bool {
        let names_it = |text| pipeline::parse(text).is_ok_and(|it| it.iter().any(|own| own.name == name));
        self.key.options.own_pipeline().is_some_and(|text| !self.key.options.finish || names_it(text))
    }

    /// For code that did not return. A limit, or an assertion that a lowering added, may be no fault of any pass.
    pub async fn explain_failure(&self, job: &Job, stop: Stop) -> Stop {
        let Stop::Ended(
            status @ (Status::Crashed | Status::Timeout | Status::OutOfMemory | Status::OutputLimit),
            symptom,
        ) = &stop
        else {
            return stop;
        };
        let replay = self.replay(job).await;
        let is_assertion = symptom.line.is_some();
        let is_internal = |culprit: &Culprit| {
            job.shared.pool.parent().greeting().internal_steps.iter().any(|it| it.name == culprit.pass)
        };
        let has_culprit =
            replay.culprit.as_ref().is_some_and(|culprit| !(is_assertion && is_internal(culprit)));
        if has_culprit || *status == Status::Crashed && !is_assertion {
            self.accuse(job, replay, symptom.clone()).await
        } else {
            stop
        }
    }

    async fn replay(&self, job: &Job) -> Replay {
        interpreter::replay(&mut job.silent_helper(), &self.key, &self.artifact.entry.signature).await
    }

    async fn accuse(&self, job: &Job, replay: Replay, symptom: Diagnostic) -> Stop {
        let blame = match replay.culprit {
            Some(culprit) => Some(self.blame_pass(culprit)),
            None => {
                timeout(job.shared.limits.compile_time, self.search(job, replay.agreeing_items)).await.ok()
            }
        };
        let Some(Blame { pass, subject, help, at, fault }) = blame else {
            let help = "The search for the pass reached the limit (--compile-timeout).";
            return Stop::new(
                Status::Miscompiled,
                format!("the compiled code is wrong: {}", symptom.message),
                help,
            );
        };
        let error = Diagnostic::error(format!("{subject} changes the result: {}", symptom.message))
            .at(at)
            .with_help(help);
        let notes = fault.map(|it| Diagnostic {
            line: it.line,
            column: it.column,
            ..Diagnostic::note(format!("after that pass: {}", it.message))
        });
        Stop::Explained(
            Status::Miscompiled,
            [Diagnostic { pass: Some(pass), ..error }].into_iter().chain(notes).collect(),
        )
    }

    fn blame_pass(&self, Culprit { pass, schedule_op, fault, .. }: Culprit) -> Blame {
        let name = pass_name(&pass);
        let (subject, help) = match name.as_str() {
            "parser" => (
                "MLIR's parser".to_owned(),
                "Start the pipeline with enable-safeguards, which keeps it from that.",
            ),
            _ if schedule_op.is_some() => (
                "the transform schedule".to_owned(),
                "The program gives the reference's answer before this op of the schedule, and not after it.",
            ),
            "transform-interpreter" => (
                "the transform schedule".to_owned(),
                "Look for a step of the schedule that does not suit this program.",
            ),
            _ if self.is_the_users(&name) => (
                format!("the pass {name}"),
                "The program gives the reference's answer before this pass, and not after it.",
            ),
            _ => (
                format!("the pass {name}"),
                "The automatic pipeline chose it, so this is a fault of the playground's to report.",
            ),
        };
        Blame { pass: name, subject, help: help.to_owned(), at: schedule_op, fault }
    }

    /// The first `agreeing` items of the pipeline are known to be right.
    async fn search(&self, job: &Job, agreeing: usize) -> Blame {
        let passes = pipeline::parse(&self.artifact.entry.pipeline).unwrap_or_default();
        let (mut right, mut wrong) = (agreeing.min(passes.len()), passes.len());
        // After a pipeline the planner adds no schedule, so this also finds a fault of the automatic one.
        if right < wrong && self.agrees_after(job, &passes[..right]).await {
            while wrong - right > 1 {
                let middle = right.midpoint(wrong);
                *(if self.agrees_after(job, &passes[..middle]).await { &mut right } else { &mut wrong }) =
                    middle;
            }
            return self.blame_pass(Culprit { pass: passes[right].to_string(), ..Culprit::default() });
        }
        // The planner would choose other passes for level 0.
        let pipeline = self.key.options.own_pipeline().unwrap_or(&self.artifact.entry.pipeline).to_owned();
        let unoptimised = Options { opt_level: 0, pipeline: Some(pipeline), ..self.key.options.clone() };
        let (subject, help) = if self.key.options.opt_level > 0 && self.agrees(job, unoptimised).await {
            ("LLVM's optimiser", "At level 0, the code gives the reference's answer.".to_owned())
        } else {
            let later: Vec<_> = passes[right..].iter().map(|pass| pass.name.as_str()).collect();
            (
                "LLVM, or the conversion to it,",
                format!("The program gives the reference's answer until these passes: {}.", later.join(", ")),
            )
        };
        Blame { pass: LLVM.to_owned(), subject: subject.to_owned(), help, at: None, fault: None }
    }

    async fn agrees_after(&self, job: &Job, passes: &[Pass]) -> bool {
        self.agrees(
            job,
            Options { pipeline: Some(pipeline::spell(passes)), finish: true, ..self.key.options.clone() },
        )
        .await
    }

    /// Whether the program, compiled with these options, gives the reference's answer.
    async fn agrees(&self, job: &Job, options: Options) -> bool {
        let mut trial = job.silent_helper();
        trial.variant.options.repeat = 1;
        let attempt = async {
            let loaded =
                code::load(&mut trial, CompileJob { options, views: Vec::new(), ..self.key.clone() }).await?;
            let is_alike = loaded.artifact.entry.signature == self.artifact.entry.signature;
            let own =
                if is_alike { None } else { Some(Upload::prepare(&trial, loaded.artifact.clone()).await?) };
            let finished = call::make(&mut trial, loaded, own.as_ref().unwrap_or(self.upload), None).await?;
            agreement(&trial, self.expected.clone(), &finished).await
        };
        attempt.await.is_ok_and(|agreement| !matches!(agreement, Agreement::Differs(_)))
    }
}
