//! The user's changes to the request.

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_targets::Target;

#[derive(Clone, Debug)]
pub enum Edit {
    Source(String),
    Section(u32),
    Entry(String),
    Argument(usize, String),
    /// `None` goes back to made-up arguments.
    Arguments(Option<Vec<String>>),
    /// Adds, replaces or removes the caller. The one that it displaces is shelved.
    Caller(Option<CallerSource>),
    CallerText(String),
    CallerLanguage(CallerLanguage),
    Target(Target, bool),
    Pipeline(Option<String>),
    /// The planner's passes, to start from. Until they are edited they displace no pipeline that the user wrote.
    PlannedPipeline(String),
    Finish(bool),
    OptLevel(u8),
    Vlen(u32),
    Checked(bool),
    Thorough(bool),
    BarePointers(bool),
    Repeat(u32),
}
