//! What an internal pass consists of, and how one runs.

use mlirplay_api::pipeline::{self, Pass};

use super::lowering::Lowering;
use super::predicate::Predicate;
use crate::failure::Failure;
use crate::ir::{Builder, Op, Value};

pub struct InternalPass {
    /// Pipelines name it by this, so it is part of the public interface.
    pub name: &'static str,
    /// Shown beside its stage, and in the pipeline editor.
    pub reason: &'static str,
    /// The ops that it is for. The planner runs it if the module has any.
    pub predicate: Predicate,
    /// The stock passes that come nearest, for the pipeline that stock tools are given.
    pub stand_in: Option<&'static str>,
    pub action: Action,
}

pub enum Action {
    /// Replaces each op that the predicate finds by a value, built in front of the op.
    Replace(for<'m> fn(Op<'m>, Builder<'m>) -> Value<'m>),
    /// Visits each op that the predicate finds, with a builder in front of it.
    Rewrite(for<'m> fn(Op<'m>, Builder<'m>)),
    /// For a pass that can fail, or needs the whole module.
    Module(fn(&mut Lowering) -> Result<(), Failure>),
}

/// Runs in the place of a stock pass that would not do as it is written.
pub struct Substitute {
    pub replaces: fn(&Pass, &Lowering) -> bool,
    /// It is given the pass and the reason for it, and records the pass in the pipeline itself.
    pub run: fn(&Pass, &str, &mut Lowering) -> Result<(), Failure>,
}

impl InternalPass {
    /// As an item of a pipeline.
    pub fn as_written(&self) -> Pass {
        Pass { name: self.name.to_owned(), options: String::new(), nesting: None }
    }

    pub fn run(&self, lowering: &mut Lowering) -> Result<(), Failure> {
        self.run_as(lowering, |lowering| self.apply(lowering))
    }

    /// Does `run`, and records it as a stage of this pass.
    pub fn run_as(
        &self,
        lowering: &mut Lowering,
        run: impl FnOnce(&mut Lowering) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if lowering.disabled_workaround() == Some(self.name) {
            let stand_ins =
                pipeline::parse(self.stand_in.unwrap_or_default()).expect("stand-ins are well-formed");
            return stand_ins.iter().try_for_each(|pass| lowering.run_stock(pass, self.reason));
        }
        lowering.list(self.as_written());
        lowering.run_internal(self.name, self.reason, self.stand_in.map(str::to_owned), run)
    }

    /// The rewrite alone.
    pub fn apply(&self, lowering: &mut Lowering) -> Result<(), Failure> {
        match self.action {
            Action::Module(run) => return run(lowering),
            Action::Rewrite(rewrite) => {
                self.predicate.find(lowering).into_iter().for_each(|op| rewrite(op, lowering.builder(op)));
            }
            Action::Replace(build) => {
                for op in self.predicate.find(lowering) {
                    let builder = lowering.builder(op);
                    builder.replace(op, build(op, builder));
                }
            }
        }
        Ok(())
    }
}
