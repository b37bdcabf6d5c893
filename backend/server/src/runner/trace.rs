//! Turns what a worker says during a lowering into the `pipeline` and `stage` events.
//!
//! The worker announces each step before it runs it. So the server can name the step that failed even if that step
//! aborted the worker or never ended.

#[cfg(test)]
mod tests;

use mlirplay_api::event::{EventBody, Listing, Pipeline, Stage};
use mlirplay_api::pipeline::spell;
use mlirplay_protocol::progress::{Progress, Snapshot, Step};

use super::command;

/// This pass writes source locations into the IR. Printed IR has lost them, so stock tools would write others.
const QUOTES_LOCATIONS: &str = "generate-runtime-verification";

#[derive(Default)]
pub struct Trace {
    input: Option<Snapshot>,
    /// Waits for the `Parsed` or `Finished` that it belongs to.
    printed: Option<Snapshot>,
    planned: Vec<String>,
    stock: Vec<String>,
    /// The steps that have started and not finished, outermost first.
    running: Vec<Step>,
    /// That of the running step.
    schedule: Option<String>,
    stages: Vec<Stage>,
    /// Some stages were left out for their size.
    is_cut: bool,
    /// Why stock tools cannot repeat the first `reproducible_from` stages.
    obstacles: Vec<String>,
    reproducible_from: usize,
}

impl Trace {
    /// Returns the events once the lowering has ended, and none before.
    pub fn add(&mut self, progress: Progress) -> Vec<EventBody> {
        match progress {
            Progress::Printed(snapshot) => self.printed = Some(snapshot),
            Progress::Parsed { difference } => {
                self.input = self.printed.take();
                self.obstacles.extend(difference);
            }
            Progress::Planned(pass) => self.planned.push(pass),
            Progress::Started(step) => {
                self.stock.extend(step.stock.clone());
                self.running.push(step);
            }
            Progress::Schedule(text) => self.schedule = Some(text),
            Progress::Finished { difference, time_ns } => match (self.running.pop(), self.printed.take()) {
                (Some(step), Some(after)) => self.finish(step, after, difference, time_ns),
                _ => self.is_cut = true,
            },
            Progress::Ended => return std::mem::take(self).into_events(),
        }
        Vec::new()
    }

    fn finish(&mut self, mut step: Step, after: Snapshot, difference: Option<String>, time_ns: u64) {
        let changed = self.ir_after(self.stages.len()) != after.listing.text;
        let obstacle = if let Some(difference) = difference {
            step.internal = true;
            step.reason = format!("{} {difference}", step.reason).trim_start().to_owned();
            Some(difference)
        } else if step.internal {
            // Stock tools repeat a schedule as a whole.
            (changed && step.schedule_line.is_none())
                .then(|| format!("Stock tools lack the step {}. {}", step.pass, step.reason))
        } else {
            (changed && step.pass.contains(QUOTES_LOCATIONS))
                .then(|| format!("{QUOTES_LOCATIONS} quotes the lines of the source in its messages."))
        };
        self.stages.push(Stage { changed, time_ns, schedule: self.schedule.take(), ..stage(step, after) });
        if let Some(obstacle) = obstacle {
            self.obstacles.push(obstacle);
            self.reproducible_from = self.stages.len();
        }
    }

    /// The module after the first `count` stages.
    fn ir_after(&self, count: usize) -> &str {
        let input = self.input.as_ref().map_or("", |input| &input.listing.text);
        self.stages[..count].last().map_or(input, |stage| &stage.ir)
    }

    fn into_events(mut self) -> Vec<EventBody> {
        let Some(input) = self.input.clone() else { return Vec::new() };
        if let Some(step) = self.running.pop().filter(|_| !self.is_cut) {
            let given = self.stages.last().map_or_else(|| input.clone(), snapshot);
            self.stages.push(Stage { failed: true, schedule: self.schedule.take(), ..stage(step, given) });
        }
        let pipeline = Pipeline {
            text: spell(&self.stock),
            with_internal: spell(&self.planned),
            command: self.command(),
            input: input.listing,
        };
        let stages = self.stages.into_iter().map(EventBody::Stage);
        std::iter::once(EventBody::Pipeline(pipeline)).chain(stages).collect()
    }

    /// Repeats the stages that follow the last one which stock tools cannot repeat.
    fn command(&self) -> String {
        let (before, rest) = self.stages.split_at(self.reproducible_from);
        let mut passes: Vec<_> =
            rest.iter().filter(|stage| !stage.internal).map(|stage| &stage.pass).collect();
        // An op of a schedule has failed inside this pass.
        passes
            .extend(self.running.last().filter(|step| !step.internal && !self.is_cut).map(|step| &step.pass));
        let mut remarks = self.obstacles.clone();
        if let Some(last) = before.last() {
            remarks.push(format!("So this is the module after {}.", last.pass));
        }
        if passes.is_empty() && !before.is_empty() {
            remarks.push(
                "No stock pass follows. On the source, these come closest, but may fail or miscompile:"
                    .into(),
            );
            remarks.push(spell(&self.stock));
        }
        if let Some(failed) =
            rest.last().filter(|stage| stage.failed && stage.internal && stage.schedule_line.is_none())
        {
            remarks.push(format!("The step {}, which stock tools lack, fails on the result.", failed.pass));
        }
        if self.is_cut {
            remarks.push("The later stages were too large to show, and their passes are left out.".into());
        }
        command::mlir_opt(&spell(passes), &remarks, self.ir_after(self.reproducible_from))
    }
}

fn stage(
    Step { pass, reason, internal, schedule_line, .. }: Step,
    Snapshot { listing, op_count }: Snapshot,
) -> Stage {
    let Listing { text: ir, source_lines } = listing;
    Stage {
        pass,
        ir,
        source_lines,
        internal,
        schedule_line,
        schedule: None,
        reason,
        changed: false,
        failed: false,
        op_count,
        time_ns: 0,
    }
}

fn snapshot(stage: &Stage) -> Snapshot {
    let listing = Listing { text: stage.ir.clone(), source_lines: stage.source_lines.clone() };
    Snapshot { listing, op_count: stage.op_count }
}
