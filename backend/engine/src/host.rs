//! What a worker must be able to read in order to turn into another program.

pub const HOST_LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
pub const HOST_LIBRARIES: &str = "/usr/lib/x86_64-linux-gnu";
