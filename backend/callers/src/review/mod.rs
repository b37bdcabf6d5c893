//! Reads the user's own caller, as clang has described it, and says what is wrong with it.
//!
//! A declaration is right if its pieces `travel` where the function's do, and its `operands` have types that `fit`, down
//! to the layout of each `descriptor`. If it is not, `mistakes` looks for a well-known cause, and `rewrite` makes
//! the fix. `symbols` explains a name that links to nothing, and `messages` words what clang itself has refused.

mod contract;
mod declaration;
mod descriptor;
mod fit;
mod leaves;
mod messages;
mod mistakes;
mod operands;
mod order;
mod rewrite;
mod symbols;
mod text;
mod travel;

pub use contract::Contract;
pub use declaration::{Declaration, Verdict, declare};
pub use messages::{clang_diagnostics, execution_engine, missing_cpp_library};
pub use symbols::{mangled, misnamed_callback, no_wrapper, undefined};
pub use text::CallerText;
