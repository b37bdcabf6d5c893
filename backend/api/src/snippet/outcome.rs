//! What one variant of a run came to, gathered from its events.

use mlirplay_targets::Target;
use mlirplay_values::value::Value;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Severity};
use crate::event::{Event, EventBody, Status, Timings};
use crate::verification::{Reference, Verification};

/// Shares store this, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Outcome {
    pub target: Target,
    pub status: Status,
    /// The function that was called, if the run got that far.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The arguments that were made up, if the request had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_up_args: Option<Vec<String>>,
    /// The passes that ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    pub results: Vec<Value>,
    /// As they are after the call.
    pub arguments: Vec<Value>,
    pub stdout: String,
    /// `stdout` is only the start of what was printed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub output_cut: bool,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(flatten)]
    pub verification: Verification,
    /// What the interpreter gave, if that is not what the compiled code gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Reference>,
}

impl Outcome {
    /// One for each variant that is done, in order.
    pub fn collect(events: &[Event]) -> Vec<Self> {
        let count = events.iter().map(|event| event.variant + 1).max().unwrap_or(0);
        (0..count).filter_map(|variant| Self::of(variant, events)).collect()
    }

    /// `None` until the variant is done.
    pub fn of(variant: usize, events: &[Event]) -> Option<Self> {
        let own = || events.iter().filter(|event| event.variant == variant);
        let &Event { target, body: EventBody::Done { status, ref verification, .. }, .. } =
            own().next_back()?
        else {
            return None;
        };
        let mut outcome = Self {
            target,
            status,
            entry: None,
            made_up_args: None,
            pipeline: None,
            results: Vec::new(),
            arguments: Vec::new(),
            stdout: String::new(),
            output_cut: status == Status::OutputLimit,
            diagnostics: Vec::new(),
            verification: verification.clone(),
            reference: None,
        };
        for event in own() {
            match &event.body {
                EventBody::Diagnostic(diagnostic) => outcome.diagnostics.push(diagnostic.clone()),
                EventBody::Call(call) => {
                    outcome.entry = Some(call.signature.function.name.clone());
                    outcome.made_up_args.clone_from(&call.made_up_args);
                    outcome.pipeline = Some(call.pipeline.clone());
                }
                EventBody::Reference(reference) if status == Status::Miscompiled || verification.rounding => {
                    outcome.reference = Some(reference.clone());
                }
                EventBody::Stdout { text } => outcome.stdout.push_str(text),
                EventBody::Result { results, arguments } => {
                    outcome.results.clone_from(results);
                    outcome.arguments.clone_from(arguments);
                }
                _ => {}
            }
        }
        Some(outcome)
    }

    /// Events that show this outcome as if that variant were running now.
    pub fn events(&self, variant: usize) -> Vec<Event> {
        let mut bodies: Vec<_> = self.diagnostics.iter().cloned().map(EventBody::Diagnostic).collect();
        bodies.extend(self.reference.clone().map(EventBody::Reference));
        if !self.stdout.is_empty() {
            bodies.push(EventBody::Stdout { text: self.stdout.clone() });
        }
        if self.status == Status::Ok || !self.results.is_empty() || !self.arguments.is_empty() {
            bodies
                .push(EventBody::Result { results: self.results.clone(), arguments: self.arguments.clone() });
        }
        bodies.push(EventBody::Done {
            status: self.status,
            timings: Timings::default(),
            verification: self.verification.clone(),
        });
        bodies.into_iter().map(|body| Event { variant, target: self.target, body }).collect()
    }

    /// The diagnostic that explains a failure.
    pub fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Whether only the start of a value or of the output is known.
    pub fn is_cut(&self) -> bool {
        self.output_cut || self.results.iter().chain(&self.arguments).any(|value| value.cut)
    }
}
