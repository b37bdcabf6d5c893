//! The ways in which a job ends without a result, in plain words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::Status;
use mlirplay_protocol::frame::FrameError;
use mlirplay_protocol::process::EXIT_OUT_OF_MEMORY;
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;
use mlirplay_values::size::size;
use nix::sys::signal::Signal;

/// The activity of a compiler that waits for clang.
pub const TRANSLATING: &str = "compiling the caller";
const LAST_WORDS_CHARS: usize = 300;
/// No fault raises these, and the server no longer heeds a worker that it has signalled itself.
const OUTSIDE_SIGNALS: [Signal; 5] =
    [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP, Signal::SIGQUIT];

#[derive(Debug)]
pub enum Stop {
    Ended(Status, Diagnostic),
    /// An error and its notes.
    Explained(Status, Vec<Diagnostic>),
    /// The compiler turned the program down.
    Refused {
        status: Status,
        is_explained: bool,
    },
    /// The worker cannot confine or prepare itself.
    Unavailable(String),
    /// There is no worker, through no fault of the program's.
    Lost(String),
    /// Somebody else ended the worker, such as the kernel when the machine is out of memory.
    Killed(Signal),
    Protocol(FrameError),
    /// The server itself panicked.
    Internal,
}

impl From<FrameError> for Stop {
    fn from(error: FrameError) -> Self {
        Self::Protocol(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Lost(error.to_string())
    }
}

impl From<tokio::task::JoinError> for Stop {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::Internal
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ended(_, diagnostic) => f.write_str(&diagnostic.message),
            Self::Explained(_, diagnostics) => f.write_str(diagnostics.first().map_or("", |it| &it.message)),
            Self::Refused { .. } => f.write_str("the compiler failed without saying why"),
            Self::Unavailable(reason) => f.write_str(reason),
            Self::Lost(reason) => write!(f, "the server lost this run's worker: {reason}"),
            Self::Killed(signal) => write!(f, "this run's worker was killed from outside ({signal})"),
            Self::Protocol(error) => write!(f, "the program damaged its worker's report: {error}"),
            Self::Internal => {
                f.write_str("the server failed while handling this run; its log has the details")
            }
        }
    }
}

impl Stop {
    pub fn new(status: Status, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Ended(status, Diagnostic::error(message).with_help(help.into()))
    }

    /// Whether the server is at fault, and not the program.
    pub fn is_the_servers(&self) -> bool {
        matches!(self, Self::Unavailable(_) | Self::Lost(_) | Self::Killed(_) | Self::Internal)
    }

    /// The status, and the diagnostics that are still to be sent.
    pub fn verdict(self) -> (Status, Vec<Diagnostic>) {
        let plain = Diagnostic::error(self.to_string());
        let (error, help) = match self {
            Self::Ended(status, diagnostic) => return (status, vec![diagnostic]),
            Self::Explained(status, diagnostics) => return (status, diagnostics),
            Self::Refused { status, is_explained } => {
                return (status, Vec::from_iter((!is_explained).then_some(plain)));
            }
            Self::Protocol(_) => return (Status::Crashed, vec![plain]),
            Self::Unavailable(reason) => (
                Diagnostic::error(format!("the server cannot run programs on this target: {reason}")),
                "The program is not at fault. `mlirplay doctor` tries each target.",
            ),
            Self::Killed(_) => (plain, "The machine may be out of memory. Run the program again."),
            Self::Lost(_) | Self::Internal => (plain, "The program is not at fault. Run it again."),
        };
        (Status::InternalError, vec![error.with_help(help.to_owned())])
    }

    /// Says where the user's own caller was. An error that has a line in the source keeps it, and gets a note.
    pub fn at_callers(self, position: Option<Position>) -> Self {
        let (status, mut diagnostics) = match (self, position) {
            (Self::Ended(status, error), Some(_)) => (status, vec![error]),
            (Self::Explained(status, diagnostics), Some(_)) => (status, diagnostics),
            (stop, _) => return stop,
        };
        match diagnostics.first_mut() {
            Some(error) if error.is_in_caller() => {}
            Some(error) if error.line.is_none() => *error = error.clone().in_caller(position),
            _ => diagnostics.push(Diagnostic::note("that happened in this call").in_caller(position)),
        }
        Self::Explained(status, diagnostics)
    }

    pub fn unloadable(reason: &str) -> Self {
        let message = format!("this target cannot load the program: {reason}");
        Self::Ended(Status::Unsupported, Diagnostic::error(message))
    }

    pub fn compile_timeout(activity: &str, limit: Duration) -> Self {
        let message =
            format!("the compiler was still {activity} after {limit:?}, the limit (--compile-timeout)");
        let help = if activity == TRANSLATING {
            "Look for macros, templates or constant expressions that expand without end."
        } else {
            "Large vectors and unrolled loops take long. A lower optimisation level is quicker."
        };
        Self::new(Status::Timeout, message, help)
    }

    /// The server's own work for a call, such as `building the arguments`, took too long.
    pub fn server_timeout(activity: &str, limit: Duration) -> Self {
        let message =
            format!("the server was still {activity} after {limit:?}, the limit (--compile-timeout)");
        Self::new(Status::Timeout, message, "Large arguments take long, above all with overlapping strides.")
    }

    pub fn run_timeout(target: Target, limit: Duration) -> Self {
        let message = format!("the program was still running after {limit:?}, the limit (--run-timeout)");
        let mut help = "Look for a loop that never ends.".to_owned();
        if target.qemu().is_some() {
            help +=
                &format!(" {} is emulated, and many times slower than {}.", target.label, Target::HOST.label);
        }
        Self::new(Status::Timeout, message, help)
    }

    pub fn output_limit(printer: &str, limits: &Limits) -> Self {
        let message =
            format!("{printer} printed more than {}, the limit (--max-output)", size(limits.output_bytes));
        Self::new(
            Status::OutputLimit,
            message,
            "Return a large value instead of printing it, and it is shown as a table.",
        )
    }

    fn code_limit(limits: &Limits) -> Self {
        let message = format!(
            "the compiled program is larger than {}, the limit (--max-files)",
            size(limits.file_bytes)
        );
        Self::new(Status::OutOfMemory, message, "Pass a large constant as an argument instead.")
    }

    pub fn compiler_exit(
        status: Option<ExitStatus>,
        activity: &str,
        printed: &[u8],
        limits: &Limits,
    ) -> Self {
        let status = match own_exit(status) {
            Ok(status) => status,
            Err(stop) => return stop,
        };
        if status.signal() == Some(libc::SIGXFSZ) {
            return Self::code_limit(limits);
        }
        if status.code() == Some(EXIT_OUT_OF_MEMORY) {
            let limit = size(limits.memory_bytes);
            let message =
                format!("while {activity}, the compiler needed more than {limit}, the limit (--max-memory)");
            return Self::new(
                Status::OutOfMemory,
                message,
                "Large constants, vectors and unrolled loops take the most.",
            );
        }
        let printed = String::from_utf8_lossy(printed);
        // LLVM may follow its error with a dump.
        let fatal = printed.lines().rfind(|line| line.starts_with("LLVM ERROR"));
        let words = last_words(fatal.or_else(|| last_line(&printed)), status);
        let help = if fatal.is_some_and(|error| error.contains("Cannot select")) {
            "The target's processor has no instruction for this operation on these types."
        } else {
            "MLIR and LLVM stop like this on some inputs that they do not expect."
        };
        let message = format!("the compiler crashed while {activity}: {words}");
        Self::new(Status::CompileError, message, help)
    }

    pub fn converter_exit(status: Option<ExitStatus>, printed: &[u8], limits: &Limits) -> Self {
        let status = match own_exit(status) {
            Ok(status) => status,
            Err(stop) => return stop,
        };
        let printed = String::from_utf8_lossy(printed);
        // It has no status of its own for this.
        if ["LLVM ERROR: out of memory", "std::bad_alloc"].iter().any(|words| printed.contains(words)) {
            let message = format!(
                "the converter needed more than {}, the limit (--max-memory)",
                size(limits.memory_bytes)
            );
            return Self::new(Status::OutOfMemory, message, "Large constants take the most.");
        }
        let first = printed.lines().find(|line| line.contains("Assertion") || line.contains("ERROR"));
        let words = last_words(first, status);
        let help = "IREE stops like this on some inputs that it does not expect.";
        Self::new(Status::CompileError, format!("the converter crashed: {words}"), help)
    }

    pub fn clang_exit(status: Option<ExitStatus>, printed: &[u8], limits: &Limits) -> Self {
        let status = match own_exit(status) {
            Ok(status) => status,
            Err(stop) => return stop,
        };
        let (status, message) = if status.code() == Some(EXIT_OUT_OF_MEMORY) {
            let limit = size(limits.memory_bytes);
            (
                Status::OutOfMemory,
                format!("clang needed more than {limit} for the caller, the limit (--max-memory)"),
            )
        } else {
            let printed = String::from_utf8_lossy(printed);
            let words = last_words(last_line(&printed), status);
            (Status::CompileError, format!("clang crashed on the caller: {words}"))
        };
        let help = "It stops like this after some errors, and on what nests very deeply.".to_owned();
        Self::Ended(status, Diagnostic::error(message).in_caller(None).with_help(help))
    }

    /// The worker ended before any of the program ran.
    pub fn loader_exit(status: Option<ExitStatus>, limits: &Limits) -> Self {
        match status.and_then(|status| status.code()) {
            Some(EXIT_OUT_OF_MEMORY) => {
                let limit = size(limits.memory_bytes);
                let message = format!("loading the code needed more than {limit}, the limit (--max-memory)");
                Self::new(Status::OutOfMemory, message, "Globals and large constants take the most.")
            }
            // An emulator that cannot start exits like this.
            Some(code) => Self::Lost(format!("it exited with status {code} before it had loaded the code")),
            None => Self::program_exit(status),
        }
    }

    /// The runtime reports what it can catch, so this is a program that went past it.
    pub fn program_exit(status: Option<ExitStatus>) -> Self {
        let status = match own_exit(status) {
            Ok(status) => status,
            Err(stop) => return stop,
        };
        Self::Ended(
            Status::Crashed,
            Diagnostic::error(format!("the program ended before it returned: {}", cause(status))),
        )
    }
}

/// The status of a worker that ended by itself.
fn own_exit(status: Option<ExitStatus>) -> Result<ExitStatus, Stop> {
    let status = status.ok_or_else(|| Stop::Lost("the workers' parent died".to_owned()))?;
    match OUTSIDE_SIGNALS.into_iter().find(|&signal| status.signal() == Some(signal as i32)) {
        Some(signal) => Err(Stop::Killed(signal)),
        None => Ok(status),
    }
}

fn last_line(printed: &str) -> Option<&str> {
    printed.lines().rfind(|line| !line.trim().is_empty())
}

/// Why a worker crashed: the line that it printed, or else how it ended.
fn last_words(line: Option<&str>, status: ExitStatus) -> String {
    line.map_or_else(|| cause(status), |line| line.trim().chars().take(LAST_WORDS_CHARS).collect())
}

fn cause(status: ExitStatus) -> String {
    match (status.code(), status.signal().map(Signal::try_from)) {
        (Some(code), _) => format!("it exited with status {code}"),
        (_, Some(Ok(signal @ (Signal::SIGSEGV | Signal::SIGBUS)))) => {
            format!("it made an invalid memory access ({signal})")
        }
        (_, Some(Ok(Signal::SIGABRT))) => "it aborted (SIGABRT)".to_owned(),
        _ => format!("it ended with {status}"),
    }
}
