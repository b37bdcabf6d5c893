//! Tells the server what the compiler does and finds.

use std::collections::HashSet;

use mlirplay_model::compile::CompileNote;
use mlirplay_model::diagnostic::{Diagnostic, Position, Severity};
use mlirplay_model::event::Status;

use super::mlir::{Message, Mlir, Place};
use super::source::Source;

/// More would bury the first, which is nearly always the cause of the others.
const MAX_DIAGNOSTICS: usize = 50;
/// MLIR quotes whole attributes, which can be megabytes of weights.
const MAX_TEXT: usize = 2000;

pub struct Report<'a> {
    pub mlir: &'a Mlir,
    pub source: Source<'a>,
    send: &'a mut dyn FnMut(CompileNote),
    sent: HashSet<Diagnostic>,
    /// A fix is being tried out, and what goes wrong with it is not the user's concern.
    pub muted: bool,
}

impl<'a> Report<'a> {
    pub fn new(mlir: &'a Mlir, source: &'a str, send: &'a mut dyn FnMut(CompileNote)) -> Self {
        Self { mlir, source: Source::new(source), send, sent: HashSet::new(), muted: false }
    }

    pub fn note(&mut self, note: CompileNote) {
        (self.send)(note);
    }

    /// Worded to follow "while".
    pub fn activity(&mut self, activity: impl Into<String>) {
        self.note(CompileNote::Activity(activity.into()));
    }

    pub fn position(&self, place: Option<Place>) -> Option<Position> {
        place.map(|place| self.source.position(place))
    }

    pub fn say(&mut self, mut diagnostic: Diagnostic) {
        if self.muted {
            return;
        }
        for text in std::iter::once(&mut diagnostic.message).chain(&mut diagnostic.help) {
            if text.len() > MAX_TEXT {
                text.replace_range(text.floor_char_boundary(MAX_TEXT).., "…");
            }
        }
        let is_first_error = diagnostic.severity == Severity::Error && !self.has_error();
        if (self.sent.len() < MAX_DIAGNOSTICS || is_first_error) && self.sent.insert(diagnostic.clone()) {
            self.note(CompileNote::Diagnostic(diagnostic));
        }
    }

    /// Says why the job ends, and hands its status back.
    pub fn fail(&mut self, status: Status, why: Diagnostic) -> Status {
        self.say(why);
        status
    }

    fn has_error(&self) -> bool {
        self.sent.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Passes on what MLIR has said about a step that succeeded.
    pub fn relay(&mut self) {
        for message in self.mlir.take_messages() {
            self.say(self.diagnostic(message));
        }
    }

    /// Passes on what MLIR has said about a step that failed. `failure` names the step.
    pub fn relay_failure(&mut self, failure: &str) -> Status {
        for message in self.mlir.take_messages() {
            let mut diagnostic = self.diagnostic(message);
            if diagnostic.severity == Severity::Error {
                diagnostic.message = format!("{failure}: {}", diagnostic.message);
            }
            self.say(diagnostic);
        }
        if !self.has_error() {
            self.say(Diagnostic::error(failure));
        }
        Status::CompileError
    }

    /// MLIR's notes become the help.
    pub fn diagnostic(&self, message: Message) -> Diagnostic {
        let word = |note: Message| match note.place {
            Some(place) if Some(place) != message.place => format!("line {}: {}", place.line, note.text),
            _ => note.text,
        };
        let notes: Vec<String> = message.notes.into_iter().map(word).collect();
        Diagnostic::new(message.severity, message.text)
            .at(self.position(message.place))
            .with_help((!notes.is_empty()).then(|| notes.join("\n")))
    }
}
