//! Why an argument was refused.

use std::fmt;

use crate::cancellation::Cancelled;
use crate::types::Slot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentError {
    /// The argument and its type, as `%x: f32`; `None` if the fault lies with the call as a whole.
    pub argument: Option<String>,
    pub cause: String,
    pub help: Option<String>,
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.argument {
            Some(argument) => write!(f, "argument `{argument}`: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for ArgumentError {}

/// A cause that does not yet know its argument.
#[derive(Debug)]
pub(crate) struct Problem {
    cause: String,
    help: Option<String>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Keeps a help that it already has.
    pub fn or_help(self, help: &str) -> Self {
        Self { help: self.help.or_else(|| Some(help.to_owned())), ..self }
    }

    /// Says where in the text it lies.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { cause: format!("at {place}, {}", self.cause), ..self }
    }

    pub fn of(self, slot: &Slot) -> ArgumentError {
        ArgumentError { argument: Some(format!("{}: {}", slot.name, slot.text)), ..self.into() }
    }
}

impl From<Cancelled> for Problem {
    fn from(cancelled: Cancelled) -> Self {
        Self::new(cancelled.to_string())
    }
}

impl From<Problem> for ArgumentError {
    fn from(Problem { cause, help }: Problem) -> Self {
        Self { argument: None, cause, help }
    }
}

/// The start of some of the user's text, fit for a message.
pub(super) fn quoted(text: &str) -> String {
    let mut shown = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = shown.by_ref().take(48).collect();
    format!("`{start}{}`", if shown.next().is_some() { "…" } else { "" })
}
