//! The module that a generated caller links, as the compiler describes it.

use serde::{Deserialize, Serialize};

/// The module that a caller is built with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    /// In the LLVM dialect, with the entry public.
    pub lowered: String,
    /// An earlier and more readable form, if stock tools can take it from there.
    pub recipe: Option<Recipe>,
    /// The entry's name, which is not the source's if that would clash with another.
    pub entry: String,
    pub has_wrapper: bool,
    pub defines_main: bool,
    /// It rounds floats towards zero, as a conversion to an integer does.
    pub truncates_floats: bool,
    /// The functions that it calls and does not define, LLVM's intrinsics included.
    pub externals: Vec<String>,
    /// It has an `f16` or a `bf16`, for which code generation may add calls of the runtime.
    pub has_halves: bool,
}

impl Kernel {
    /// Whether it may write to C's standard output, which other languages do not flush.
    pub fn prints(&self) -> bool {
        self.calls_any(&["print", "Print", "put", "write"])
    }

    pub fn is_async(&self) -> bool {
        self.calls_any(&["mlirAsyncRuntim"])
    }

    /// LLVM lowers the matrix intrinsics only when it is asked to.
    pub fn has_matrices(&self) -> bool {
        self.calls_any(&["llvm.matrix."])
    }

    fn calls_any(&self, parts: &[&str]) -> bool {
        self.externals.iter().any(|name| parts.iter().any(|part| name.contains(part)))
    }
}

/// A module, and the stock passes that take it to the LLVM dialect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub mlir: String,
    pub pipeline: String,
}

/// The function in LLVM IR that a caller goes through if its language cannot pass the entry's types:
/// `void (result *, argument *…)`, with no result pointer if nothing is returned.
pub const ADAPTER: &str = "call_through_pointers";

/// Whether a caller may define a function of this name, so that a kernel must not.
pub fn is_callers_name(name: &str) -> bool {
    [ADAPTER, "call_before_main", "xmm_at"].contains(&name)
        || name.starts_with("print_") && !name.ends_with('_')
}

/// Whether the runtime's function of this name changes `vscale`, which optimised code computes only once.
pub fn sets_vector_length(name: &str) -> bool {
    ["setArmVLBits", "setArmSVLBits"].contains(&name)
}
