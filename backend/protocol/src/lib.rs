//! What the server and a worker say to each other.
//!
//! The server has the workers' parent fork a [`process`] for one role, and sends it an [`order`] in a [`frame`]. The
//! worker answers with the reports of [`compiling`] until it has code, and with those of [`running`] from then on,
//! when user code may hold the channel. The guest's C runtime sends most of the latter, and gets its numbers from
//! [`c_header`]. Nothing here is public or stored, so it can change freely.

#![forbid(unsafe_code)]

pub mod c_header;
pub mod caller;
pub mod compile;
pub mod compiling;
pub mod convert;
pub mod frame;
pub mod interpret;
pub mod kernel;
pub mod operations;
pub mod order;
pub mod process;
pub mod progress;
pub mod reduce;
pub mod replay;
pub mod running;
#[cfg(test)]
mod tests;
pub mod translation;
pub mod watch;
