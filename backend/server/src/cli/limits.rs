//! The limits as flags, for every command that runs programs.

use std::time::Duration;

use bytesize::ByteSize;
use mlirplay_values::limits::Limits;

/// Beyond any use, and far from overflowing a deadline.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// The size of a request
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "16MiB")]
    max_request: u64,
    /// How deep brackets may nest in the source
    #[arg(long, value_name = "DEPTH", default_value = "500")]
    max_nesting: u32,
    /// The time to parse, lower and compile, and again to build the arguments
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "10s")]
    compile_timeout: Duration,
    /// The time that a program may run
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "10s")]
    run_timeout: Duration,
    /// The time to shrink a miscompiled program
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "30s")]
    reduce_timeout: Duration,
    /// The memory of one run on one target
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "1GiB")]
    max_memory: u64,
    /// The memory that a call's arguments take
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "256MiB")]
    max_arguments: u64,
    /// What a program may print
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "4MiB")]
    max_output: u64,
    /// The elements sent of each value, past which it is marked as cut
    #[arg(long, value_name = "COUNT", default_value = "1048576")]
    max_elements: u64,
    /// The size of a job's files, such as its compiled code
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "256MiB")]
    max_files: u64,
    /// The size of a shared request, and again of what is recorded with it
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "2MiB")]
    max_snippet: u64,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits {
            request_bytes: self.max_request,
            nesting: self.max_nesting,
            compile_time: self.compile_timeout,
            run_time: self.run_timeout,
            reduce_time: self.reduce_timeout,
            memory_bytes: self.max_memory,
            argument_bytes: self.max_arguments,
            output_bytes: self.max_output,
            elements: self.max_elements,
            file_bytes: self.max_files,
            snippet_bytes: self.max_snippet,
        }
    }
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = text.parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes < 1 << 60);
    bytes.ok_or("expected a size such as 65536, 500kB or 16MiB")
}

/// A bare number is of seconds.
pub fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero() && *time <= LONGEST)
        .ok_or("expected a time such as 500ms, 10s or 2min")
}

#[test]
fn the_defaults_are_those_that_the_page_assumes() {
    use clap::{Args, FromArgMatches};
    let matches = LimitFlags::augment_args(clap::Command::new("test")).get_matches_from(["test"]);
    assert_eq!(LimitFlags::from_arg_matches(&matches).unwrap().limits(), Limits::default());
}
