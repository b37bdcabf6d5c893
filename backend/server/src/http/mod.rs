//! The HTTP face of the playground: its routes, and what they share.
//!
//! A request passes `observe` and `access`, and then the `router` picks its handler. A handler that needs a worker first
//! waits in a queue of `admission`. Every refusal is JSON that names its cause, and the flag if that is a limit.

mod access;
mod app;
mod body;
mod connection;
mod debugging;
mod endpoints;
mod files;
mod guard;
mod line;
mod multipart;
mod navigation;
mod ndjson;
mod observe;
pub mod openapi;
mod page;
mod page_routes;
mod refusal;
mod router;
mod run;
mod snippets;
mod status;
mod threads;
mod uploads;

pub use app::App;

pub use connection::serve;
pub use guard::Guard;
pub use page::Page;
pub use threads::Threads;
pub use uploads::Uploads;
