//! Why a run ends before its entry returns.

use crate::ir::Location;

#[derive(Debug)]
pub enum Stop {
    Fault(Fault),
    /// It has used up its steps.
    Budget,
    /// The interpreter cannot go on, through no fault of the program's. The reason follows "the interpreter".
    Unsupported(String),
}

/// Undefined behaviour, or an assertion that failed.
#[derive(Debug)]
pub struct Fault {
    pub location: Location,
    pub message: String,
    pub help: Option<&'static str>,
    /// Other places that have a part in it.
    pub notes: Vec<(Location, String)>,
    /// For an undefined value: the last step of the trace before the op that made it.
    pub made_after: Option<u64>,
}

/// Boxed, so that success stays cheap.
pub type Flow<T = ()> = Result<T, Box<Stop>>;

pub fn unsupported<T>(reason: impl Into<String>) -> Flow<T> {
    Err(Box::new(Stop::Unsupported(reason.into())))
}

impl Fault {
    pub(crate) fn new(location: Location, message: impl Into<String>) -> Self {
        Self { location, message: message.into(), help: None, notes: Vec::new(), made_after: None }
    }

    pub(crate) fn with_note(mut self, location: Location, note: impl Into<String>) -> Self {
        self.notes.push((location, note.into()));
        self
    }
}

impl From<Fault> for Box<Stop> {
    fn from(fault: Fault) -> Self {
        Box::new(Stop::Fault(fault))
    }
}
