//! mlirplay's page: one reducer in [`state`], the effects that feed it, and the components that show it.

mod api;
mod app;
mod bindings;
pub mod convention;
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
pub mod results;
pub mod source;
pub mod state;
mod storage;
pub mod table;
mod target_view;
mod toolbar;
pub mod widgets;
mod words;

pub use app::App;
