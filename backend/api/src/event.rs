//! What a run reports, one NDJSON line each.

use std::time::Duration;

use mlirplay_targets::Target;
use mlirplay_values::signature::Signature;
use mlirplay_values::trace::ValueTrace;
use mlirplay_values::value::Value;
use serde::{Deserialize, Serialize};

use crate::caller::{CallerCall, CallerDeclaration};
use crate::convention::{Caller, Convention, Memory};
use crate::debugging::StageResults;
use crate::diagnostic::Diagnostic;
use crate::verification::{Reference, Verification};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Event {
    /// Which variant of the run it is about, from 0. A request has one variant for each of its `targets`, in order.
    #[serde(default)]
    pub variant: usize,
    pub target: Target,
    #[serde(flatten)]
    pub body: EventBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum EventBody {
    /// The run waits for a free worker. Position 1 is next.
    Queued {
        position: u32,
    },
    Diagnostic(Diagnostic),
    Pipeline(Pipeline),
    Stage(Stage),
    LlvmIr(LlvmIr),
    Assembly(Listing),
    Convention(Convention),
    /// Sent as soon as the interpreter has it, so perhaps before the code is compiled.
    Reference(Reference),
    Call(Call),
    Stdout {
        text: String,
    },
    Stderr {
        text: String,
    },
    /// `arguments` are as they are after the call.
    Result {
        results: Vec<Value>,
        arguments: Vec<Value>,
    },
    /// The bytes of the call, and who owns them afterwards.
    Memory(Memory),
    Caller(Caller),
    /// The user's own caller's, whether or not they are right.
    Declarations {
        declarations: Vec<CallerDeclaration>,
    },
    /// The first calls that it made, also if the run then failed.
    Calls {
        calls: Vec<CallerCall>,
    },
    // The page gets these two from their routes, and its first load is smaller without the code that reads them here.
    #[cfg_attr(target_arch = "wasm32", serde(skip_deserializing))]
    Values(Box<ValueTrace>),
    #[cfg_attr(target_arch = "wasm32", serde(skip_deserializing))]
    StageResults(Box<StageResults>),
    /// Exactly one for each variant, and its last event.
    Done {
        status: Status,
        #[serde(default)]
        timings: Timings,
        #[serde(flatten)]
        verification: Verification,
    },
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumString,
    strum::VariantNames,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Ok,
    CompileError,
    InvalidArguments,
    Unsupported,
    /// It crashed, failed an assertion, or did something that is undefined.
    Crashed,
    /// The compiled code does not give the answer that the interpreter does.
    Miscompiled,
    Timeout,
    OutOfMemory,
    OutputLimit,
    /// The server failed, which says nothing about the program.
    InternalError,
}

impl Status {
    /// The spelling in events and snippet files.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The call about to be made, with everything that the request left open resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Call {
    pub signature: Signature,
    /// The arguments that were made up, if the request had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_up_args: Option<Vec<String>>,
    /// As in [`Pipeline::with_internal`].
    pub pipeline: String,
}

/// Nanoseconds spent in each phase; 0 for a phase that did not happen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Timings {
    pub parse_ns: u64,
    pub lower_ns: u64,
    /// Translation, LLVM's optimiser and code generation.
    pub compile_ns: u64,
    /// Linking and loading.
    pub link_ns: u64,
    /// The call alone; the median if it was repeated.
    pub run_ns: u64,
    pub calls: u32,
    /// Compiled code was reused.
    pub cached: bool,
    /// The additions and multiplications of floats that one call's contractions and convolutions do; 0 if not known.
    pub float_ops: u64,
    /// The same for integers.
    pub integer_ops: u64,
}

impl Timings {
    /// The rate of the contractions over the whole call, as in `251 GFLOP/s`.
    pub fn rate(&self) -> Option<String> {
        let unit = if self.integer_ops == 0 { "FLOP/s" } else { "OP/s" };
        let operations = Some(self.float_ops.saturating_add(self.integer_ops)).filter(|&it| it > 0)?;
        let millions = operations.saturating_mul(1000).checked_div(self.run_ns)?;
        Some(match millions {
            0..1000 => format!("0.{millions:03} G{unit}"),
            1000..100_000 => format!("{}.{} G{unit}", millions / 1000, millions % 1000 / 100),
            _ => format!("{} G{unit}", millions / 1000),
        })
    }

    /// Those that happened, in order.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        let names = ["parse", "lower", "compile", "link", "run"].into_iter();
        let times = [self.parse_ns, self.lower_ns, self.compile_ns, self.link_ns, self.run_ns];
        names.zip(times.map(Duration::from_nanos)).filter(|(_, time)| !time.is_zero())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pipeline {
    /// What stock `mlir-opt --pass-pipeline` accepts. Internal steps are left out, or replaced by the nearest pass.
    pub text: String,
    /// The whole pipeline, internal steps included. A request can send it as its `pipeline`, for any target.
    pub with_internal: String,
    /// A command for bash or zsh that prints the last stage with stock `mlir-opt`. It holds its own input: the module
    /// after the last step that stock tools cannot repeat.
    pub command: String,
    /// The module as parsed, which the first stage is compared with.
    pub input: Listing,
}

/// The internal step that applies the automatic schedule.
pub const SCHEDULING_STEP: &str = "schedule-contractions";
/// How the module starts that [`Stage::schedule`] holds.
pub const CONTRACTION_SCHEDULE: &str = "module @contraction_schedule";

/// One step of the lowering.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Stage {
    /// As spelled in the pipeline's text, or the name of a schedule's op.
    pub pass: String,
    pub ir: String,
    /// As in [`Listing::source_lines`].
    pub source_lines: Vec<u32>,
    /// The step is no stock pass.
    pub internal: bool,
    /// It is the op on this line of a transform schedule. The pass that applies the schedule follows its last op.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule_line: Option<u32>,
    /// The automatic schedule, if this step applied it. Added to the source, it takes the automatic one's place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
    /// Why the planner chose it; empty for a pass of the user's own.
    pub reason: String,
    pub changed: bool,
    /// The lowering ended in this step, and `ir` is what the step was given.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    pub op_count: u64,
    pub time_ns: u64,
}

/// Generated text that can be traced to the source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Listing {
    pub text: String,
    /// For each line of `text`, the source line that it came from, or 0.
    pub source_lines: Vec<u32>,
}

/// The user's module with its C wrapper, after LLVM's optimiser and before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LlvmIr {
    #[serde(flatten)]
    pub optimized: Listing,
    pub unoptimized: Listing,
}
