//! A snippet that the command line was given, and where it came from.

use std::path::PathBuf;

use mlirplay_api::snippet::{HeaderSpan, Recording, Snippet};

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub snippet: Snippet,
    pub header: HeaderSpan,
    /// Only a link has one.
    pub recorded: Option<Recording>,
    /// Where the files lie that its header names. Only a snippet on disk has one.
    pub folder: Option<PathBuf>,
}
