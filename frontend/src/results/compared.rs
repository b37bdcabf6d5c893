//! One result or argument, as each target and the interpreter gave it.

use std::rc::Rc;

use mlirplay_api::verification::Verified;
use mlirplay_targets::Target;
use mlirplay_values::types::BufferKind;
use mlirplay_values::value::Value;

use crate::state::Run;

#[derive(Clone, PartialEq)]
pub struct Compared {
    pub compiled: Vec<(Target, Rc<Value>)>,
    /// For the targets whose code has not given the very same, or not yet.
    pub references: Vec<(Target, Rc<Value>)>,
    pub miscompiled: Vec<Target>,
    /// How many targets the run has, done or not.
    pub targets: usize,
    pub is_unchecked: bool,
}

impl Compared {
    /// `pick` chooses among the results and the arguments.
    pub fn of(
        run: &Run,
        pick: impl for<'v> Fn(&'v [Rc<Value>], &'v [Rc<Value>]) -> Option<&'v Rc<Value>>,
    ) -> Self {
        let (mut compiled, mut references) = (Vec::new(), Vec::new());
        for variant in &run.variants {
            compiled
                .extend(pick(&variant.results, &variant.arguments).map(|it| (variant.target, it.clone())));
            let Some(reference) = variant.distinct_reference() else { continue };
            // Bufferization may overwrite a tensor argument, and that is no difference.
            let is_tensor_argument = |value: &Value| {
                value.ty.buffer == Some(BufferKind::Tensor) && pick(&reference.results, &[]).is_none()
            };
            let value = pick(&reference.results, &reference.arguments)
                .filter(|it| variant.status.is_none() || !is_tensor_argument(it));
            references.extend(value.map(|it| (variant.target, it.clone())));
        }
        Self {
            compiled,
            references,
            miscompiled: run.variants.iter().filter(|it| it.is_miscompiled()).map(|it| it.target).collect(),
            targets: run.variants.len(),
            is_unchecked: run.variants.iter().any(|it| it.verification.verified == Some(Verified::None)),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &(Target, Rc<Value>)> {
        self.compiled.iter().chain(&self.references)
    }

    /// The reference of the first of these targets that has a distinct one.
    pub fn reference_for(&self, targets: &[Target]) -> Option<&Rc<Value>> {
        self.references.iter().find(|(target, _)| targets.contains(target)).map(|(_, value)| value)
    }
}
