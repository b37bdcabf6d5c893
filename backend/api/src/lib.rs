//! What the page, the command line and the server say to each other, and what users store.
//!
//! A [`request`] names a program, its targets and its [`options`]. It stands for a list of [`variant`]s, each of which
//! is compiled and run by itself and reports [`event`]s. A [`snippet`] is a request and its expected outcome in one
//! `.mlir` file. The JSON of these types is the public API, and shares and drafts store it: a field may be added, with
//! a default, and never renamed.
//!
//! Nothing here does I/O, so it all runs in the browser too.

#![forbid(unsafe_code)]

pub mod caller;
pub mod comparison;
pub mod convention;
pub mod debugging;
pub mod diagnostic;
pub mod event;
pub mod exercise;
pub mod options;
pub mod packed;
pub mod pipeline;
pub mod reply;
pub mod request;
pub mod snippet;
pub mod variant;
pub mod verification;
pub mod view;
