//! Tells the server what the compiler does and finds.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use mlirplay_api::diagnostic::{Diagnostic, Position, Severity};
use mlirplay_api::event::Status;
use mlirplay_protocol::compile::CompileNote;

use crate::failure::Failure;
use crate::ir::{Message, Mlir, Op, SourceLocation};
use crate::source::SourceText;

/// More would bury the first, which is nearly always the cause of the others.
const MAX_DIAGNOSTICS: usize = 50;
/// MLIR quotes whole attributes, which can be megabytes of weights.
const MAX_TEXT: usize = 2000;

pub struct Report<'a> {
    pub mlir: &'a Mlir,
    pub source: SourceText<'a>,
    send: &'a dyn Fn(CompileNote),
    sent: RefCell<HashSet<Diagnostic>>,
    /// Set while a fix is being tried out, whose warnings are not the user's concern.
    pub is_muted: Cell<bool>,
}

impl<'a> Report<'a> {
    pub fn new(mlir: &'a Mlir, source: &'a str, send: &'a dyn Fn(CompileNote)) -> Self {
        Self {
            mlir,
            source: SourceText::new(source),
            send,
            sent: RefCell::default(),
            is_muted: Cell::new(false),
        }
    }

    pub fn note(&self, note: CompileNote) {
        (self.send)(note);
    }

    /// Says what the compiler starts to do, worded to follow "while".
    pub fn activity(&self, activity: impl Into<String>) {
        self.note(CompileNote::Activity(activity.into()));
    }

    pub fn position(&self, location: Option<SourceLocation>) -> Option<Position> {
        location.map(|location| self.source.position(location))
    }

    /// An error on the line that `op` comes from.
    pub fn error_at(&self, op: Op, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.position(op.location()))
    }

    /// Sends a warning or a note.
    pub fn say(&self, diagnostic: Diagnostic) {
        if !self.is_muted.get()
            && let Some(admitted) = self.admit(diagnostic)
        {
            self.note(CompileNote::Diagnostic(admitted));
        }
    }

    /// The failure without the diagnostics that are repeats, or too many.
    pub fn abridged(&self, failure: Failure) -> Failure {
        Failure {
            diagnostics: failure.diagnostics.into_iter().filter_map(|it| self.admit(it)).collect(),
            ..failure
        }
    }

    /// Shortens a diagnostic, or drops it if it was sent before or there have been too many. The first error stays.
    fn admit(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        for text in std::iter::once(&mut diagnostic.message).chain(&mut diagnostic.help) {
            if text.len() > MAX_TEXT {
                text.replace_range(text.floor_char_boundary(MAX_TEXT).., "…");
            }
        }
        let mut sent = self.sent.borrow_mut();
        let is_first_error = is_error(&diagnostic) && !sent.iter().any(is_error);
        ((sent.len() < MAX_DIAGNOSTICS || is_first_error) && sent.insert(diagnostic.clone()))
            .then_some(diagnostic)
    }

    /// Passes on what MLIR has said about a step that succeeded.
    pub fn relay(&self) {
        self.mlir.take_messages().into_iter().for_each(|message| self.say(self.diagnostic(message)));
    }

    /// Unless a call of MLIR has `succeeded`, fails as [`Self::failure`] does.
    pub fn require(&self, succeeded: bool, what_failed: &str) -> Result<(), Failure> {
        if succeeded { Ok(()) } else { Err(self.failure(what_failed)) }
    }

    /// What MLIR has said about a step that failed, with `what_failed` in front of each error.
    pub fn failure(&self, what_failed: &str) -> Failure {
        let mut diagnostics: Vec<_> =
            self.mlir.take_messages().into_iter().map(|it| self.diagnostic(it)).collect();
        for error in diagnostics.iter_mut().filter(|it| is_error(it)) {
            error.message = format!("{what_failed}: {}", error.message);
        }
        if !diagnostics.iter().any(is_error) {
            diagnostics.push(Diagnostic::error(what_failed));
        }
        Failure { status: Status::CompileError, diagnostics }
    }

    /// MLIR's notes become the help.
    pub fn diagnostic(&self, message: Message) -> Diagnostic {
        let word = |note: Message| match note.location {
            Some(at) if Some(at) != message.location => format!("line {}: {}", at.line, note.text),
            _ => note.text,
        };
        let notes: Vec<String> = message.notes.into_iter().map(word).collect();
        Diagnostic::new(message.severity, message.text)
            .at(self.position(message.location))
            .with_help((!notes.is_empty()).then(|| notes.join("\n")))
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}
