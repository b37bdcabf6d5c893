//! The types, values and formats that the page, the server and the workers share.
//!
//! Nothing here does I/O or knows the host's pointer width, so it all runs in the browser too.

#![forbid(unsafe_code)]

pub mod compile;
pub mod convention;
pub mod diagnostic;
pub mod event;
pub mod layout;
pub mod limits;
pub mod request;
pub mod signature;
pub mod spelling;
pub mod target;
pub mod types;
pub mod value;
