//! The events of the Convention tab that are drawn and not probed: a signature's levels, and a call's memory.

mod finished;
mod heap;
mod levels;
mod memory;
mod ownership;
mod routes;

pub use finished::FinishedCall;
pub use memory::memory;
pub use routes::convention;
