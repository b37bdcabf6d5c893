//! What the ops of several dialects do alike.

pub mod access;
pub mod alignment;
pub mod combiner;
pub mod constant;
pub mod elementwise;
pub mod loops;
pub mod operands;
pub mod printing;
pub mod reshape;
