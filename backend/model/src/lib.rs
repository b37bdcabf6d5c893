//! The types, values and formats that the page, the server and the workers share.
//!
//! Nothing here does I/O or knows the host's pointer width, so it all runs in the browser too.

#![forbid(unsafe_code)]

pub mod api;
pub mod arguments;
pub mod cancellation;
mod cell;
pub mod compare;
pub mod compile;
pub mod convention;
pub mod diagnostic;
pub mod display;
mod dtype;
pub mod event;
pub mod exercise;
pub mod export;
pub mod import;
pub mod layout;
pub mod limits;
pub mod marshal;
mod number;
pub mod pipeline;
pub mod printed;
pub mod request;
pub mod signature;
pub mod snippet;
pub mod spelling;
pub mod target;
pub mod trace;
mod type_text;
pub mod types;
pub mod value;
pub mod worker;
