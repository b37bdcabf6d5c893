//! The page's state, and the one reducer that changes it.
//!
//! Components only read the `State` and dispatch an `Action`. The reducer does no I/O: `effects` watch the state, talk to
//! the server and the browser's storage, and dispatch what comes of that.

mod call;
mod caller;
mod document;
mod draft;
mod edit;
mod editing;
mod fields;
mod history;
mod opening;
mod place;
mod preferences;
mod problems;
mod reducer;
mod run;
mod shown_values;
mod snippet;
mod store;
mod typed;
mod undo;
mod values;

pub use fields::{Pane, State};
pub use reducer::Action;

pub use document::{Document, Origin};
pub use edit::Edit;
pub use history::Direction;
pub use place::{Fragment, Place, Tab};
pub use preferences::{Preferences, Theme};
pub use problems::Problem;
pub use run::{Phase, Run, VariantRun};
pub use shown_values::{Values, ValuesQuery};
pub use store::{Store, use_new_store, use_store};
pub use typed::TypedArguments;
