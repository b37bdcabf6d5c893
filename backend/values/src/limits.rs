//! What one request may cost. Each field is a flag of `serve`, and a refusal names that flag.

use std::time::Duration;

use bytesize::MIB;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// `--max-request`
    pub request_bytes: u64,
    /// `--max-nesting`
    pub nesting: u32,
    /// `--compile-timeout`
    pub compile_time: Duration,
    /// `--run-timeout`
    pub run_time: Duration,
    /// `--reduce-timeout`
    pub reduce_time: Duration,
    /// `--max-memory`
    pub memory_bytes: u64,
    /// `--max-arguments`
    pub argument_bytes: u64,
    /// `--max-output`
    pub output_bytes: u64,
    /// `--max-elements`
    pub elements: u64,
    /// `--max-files`
    pub file_bytes: u64,
    /// `--max-snippet`
    pub snippet_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            request_bytes: 16 * MIB,
            nesting: 500,
            compile_time: Duration::from_secs(10),
            run_time: Duration::from_secs(10),
            reduce_time: Duration::from_secs(30),
            memory_bytes: 1024 * MIB,
            argument_bytes: 256 * MIB,
            output_bytes: 4 * MIB,
            elements: 1 << 20,
            file_bytes: 256 * MIB,
            snippet_bytes: 2 * MIB,
        }
    }
}
