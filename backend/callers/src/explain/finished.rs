//! What is known of a call once it has returned.

use mlirplay_protocol::running::Observed;
use mlirplay_values::arguments::Argument;
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::marshal::Returned;
use mlirplay_values::signature::Signature;

pub struct FinishedCall<'a> {
    pub signature: &'a Signature,
    /// As they were passed.
    pub arguments: &'a [Argument],
    pub returned: &'a Returned,
    pub observed: &'a Observed,
    pub cancellation: &'a Cancellation,
}
