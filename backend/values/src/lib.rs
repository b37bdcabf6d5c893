//! The types and values that cross a call, and every form that a value takes.
//!
//! [`types`] and [`signature`] say what a function takes, and [`layout`] and [`prototype`] how a target holds that in
//! memory and passes it. [`arguments`] reads what people type, [`marshal`] turns it into the bytes of a call and reads
//! the reply, and [`value`] is the result as clients see it. The rest shows, compares and saves such values.
//!
//! Nothing here does I/O or knows the host's pointer width, so it all runs in the browser too.

#![forbid(unsafe_code)]

pub mod arguments;
pub mod cancellation;
pub mod cell;
pub mod closeness;
pub mod compare;
pub mod display;
mod dtype;
pub mod encoding;
pub mod expected;
pub mod export;
pub mod files;
pub mod import;
pub mod layout;
pub mod limits;
pub mod marshal;
pub mod number;
pub mod printed;
pub mod prototype;
pub mod signature;
pub mod size;
pub mod sparse;
pub mod spelling;
pub mod trace;
pub mod type_text;
pub mod types;
pub mod value;
