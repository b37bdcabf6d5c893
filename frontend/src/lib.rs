//! mlirplay's page: one reducer in [`state`], the effects that feed it, and the components that show it.
//!
//! A component reads the state and dispatches actions, and does nothing else to it. `effects` watch the state and do the
//! I/O: they send the run that it says is running, save the draft, and keep the address bar up to date. Requests and
//! events are the server's own types, from `mlirplay-api`. The editor is TypeScript, reached through `bindings`.

mod api;
mod app;
mod attached;
mod binary_files;
mod bindings;
mod caller;
mod clues;
mod compare;
pub mod convention;
mod differences;
pub mod drafts;
mod effects;
mod enlarge;
mod examples;
mod files;
mod lazy;
mod lessons;
mod lowering;
pub mod markdown;
mod notices;
mod output;
mod panes;
mod reduce;
pub mod results;
pub mod source;
mod split;
pub mod state;
mod storage;
pub mod table;
mod target_view;
mod toolbar;
mod values;
pub mod widgets;
mod words;

pub use app::App;
