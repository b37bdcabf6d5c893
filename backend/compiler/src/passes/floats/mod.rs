//! Arithmetic on the bits of floats, for the passes that handle formats which no processor has.

pub mod codec;
