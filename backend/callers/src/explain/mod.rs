//! The events of the Convention tab that are drawn and not probed: a signature's levels, and a call's memory.

mod diagram;
mod finished;
mod heap;
mod levels;
mod memory;
mod misuse;
mod ownership;
mod recorded;
mod routes;

pub use finished::FinishedCall;
pub use levels::packed_call;
pub use memory::memory;
pub use misuse::explain_misuse;
pub use recorded::recorded_calls;
pub use routes::convention;
