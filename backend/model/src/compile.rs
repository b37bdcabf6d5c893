//! What the compiler in a worker is asked, and what it reports along the way.

use serde::{Deserialize, Serialize};

use crate::convention::{Convention, Kernel};
use crate::diagnostic::Diagnostic;
use crate::event::{Listing, LlvmIr};
use crate::request::{RunRequest, View};
use crate::target::Target;
use crate::trace::Progress;

/// The symbol of the trampoline, `void (void *arguments, void *results)`. Both point at a `layout::Frame`.
pub const CALL_SYMBOL: &str = "mlirplay_call";
/// `void (void)`: runs the module's global constructors. Called once, before the first call.
pub const INIT_SYMBOL: &str = "mlirplay_init";
/// `void (void)`: runs the module's global destructors. Called once, after the results are read.
pub const FINI_SYMBOL: &str = "mlirplay_fini";

/// Everything that affects compiled code, and so the key under which the code is cached.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CompileJob {
    pub source: String,
    pub entry: Option<String>,
    pub target: Target,
    pub pipeline: Option<String>,
    pub finish: bool,
    pub opt_level: u8,
    pub checked: bool,
    pub bare_pointers: bool,
    pub views: Vec<View>,
}

impl CompileJob {
    pub fn new(request: &RunRequest, target: Target) -> Self {
        let mut views = request.views.clone();
        views.sort();
        views.dedup();
        Self {
            source: request.source.clone(),
            entry: request.entry.clone(),
            target,
            pipeline: request.pipeline.clone(),
            finish: request.finish,
            opt_level: request.opt_level,
            checked: request.checked,
            bare_pointers: request.bare_pointers,
            views,
        }
    }

    pub fn wants(&self, view: View) -> bool {
        self.views.contains(&view)
    }
}

/// Sent as it happens, so that it survives a compiler that aborts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CompileNote {
    /// What the compiler starts to do, worded to follow "while": `running the pass cse`.
    /// The last one names the culprit of a crash or a timeout.
    Activity(String),
    Diagnostic(Diagnostic),
    /// Only if the stages are wanted.
    Lowering(Progress),
    LlvmIr(LlvmIr),
    Assembly(Listing),
    Convention(Convention),
    /// What callers are built with. It is no event.
    Kernel(Kernel),
}
