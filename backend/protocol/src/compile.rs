//! What the compiler in a worker is asked, and what it reports along the way.

use mlirplay_api::caller::CallerDeclaration;
use mlirplay_api::convention::Route;
use mlirplay_api::debugging::StageResult;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{Listing, LlvmIr};
use mlirplay_api::options::Options;
use mlirplay_api::request::RunRequest;
use mlirplay_api::variant::Variant;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_values::arguments::is_small;
use mlirplay_values::signature::{Function, Signature};
use serde::{Deserialize, Serialize};

use crate::caller::CallerJob;
use crate::kernel::Kernel;
use crate::progress::Progress;
use crate::replay::Replay;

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
    /// Those that do not affect the code have their defaults.
    pub options: Options,
    /// Those that the compiler has a part in, sorted.
    pub views: Vec<View>,
    /// The code is for a run that the interpreter could not finish, and checks itself.
    pub with_checks: bool,
    /// The source has dynamic sizes, and no argument is large, so that an op on them needs no schedule. The code is right for
    /// any arguments either way.
    pub has_small_arguments: bool,
    /// The functions that it names are compiled as the entry is. A job with views only makes those, and no code.
    pub caller: Option<CallerJob>,
}

impl CompileJob {
    pub fn new(request: &RunRequest, variant: &Variant) -> Self {
        let is_asked = |view: &View| view.needs_compiler() && request.views.contains(view);
        Self {
            source: request.source.clone(),
            entry: request.entry.clone(),
            target: variant.target,
            options: variant.options.for_compiler(),
            views: View::ALL.iter().copied().filter(is_asked).collect(),
            with_checks: false,
            has_small_arguments: request.source.contains('?')
                && request.caller.is_none()
                && request.args.iter().flatten().all(|text| is_small(text)),
            caller: request.caller.clone().map(|caller| CallerJob {
                caller,
                target: variant.target,
                is_checked: variant.options.checked,
            }),
        }
    }

    /// The job of a request that has nothing but a source and a target.
    pub fn plain(source: &str, target: Target) -> Self {
        Self {
            source: source.to_owned(),
            entry: None,
            target,
            options: Options::default(),
            views: Vec::new(),
            with_checks: false,
            has_small_arguments: false,
            caller: None,
        }
    }

    /// The caller to compile and link.
    pub fn linked_caller(&self) -> Option<&CallerJob> {
        self.caller.as_ref().filter(|_| self.views.is_empty())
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
    /// Only if the convention is wanted.
    Routes(Box<Routes>),
    /// Only if callers are wanted. The server writes them once it knows what the call returns.
    Kernel(Kernel),
    Declarations(Vec<CallerDeclaration>),
    /// From an interpreter that replays the stages.
    Replay(Replay),
    /// The same, if the stages are wanted.
    StageResult(Box<StageResult>),
    /// A reducer starts on the edit of this number.
    Trying(usize),
}

/// Where the code generators put the pieces of a call to the entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routes {
    /// The entry as the source has it, whatever the pipeline then did to it.
    pub written: Function,
    pub is_llvm_func: bool,
    pub signature: Signature,
    pub has_wrapper: bool,
    /// The plain symbol's, and then the wrapper's. Empty if the call has too many pieces to probe.
    pub routes: Vec<Route>,
}

/// For each piece of a function's parameters and results, the places that it takes on one target.
#[derive(Clone, Debug, Default)]
pub struct Locations {
    /// Where the caller says that the results should go, if they fit no registers.
    pub hidden_pointer: Option<String>,
    pub parameters: Vec<Vec<String>>,
    pub results: Vec<Vec<String>>,
}
