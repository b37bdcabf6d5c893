//! What the passes that add checks need of an op.

use melior::StringRef;
use melior::ir::operation::OperationLike;
use melior::ir::{AttributeLike, Location};
use mlir_sys::*;

use super::op::Op;
use super::strings::string_ref;

unsafe extern "C" {
    fn mlirplay_verify_at_run_time(op: MlirOperation, prefix: MlirStringRef);
}

/// How the message of an assertion starts that is a check of ours. What follows is shown as it is.
pub const CHECK_MARK: &str = "mlirplay: ";
/// A location of this name wraps an op's own. Passes hand it on to the loads and stores that they make of the op.
const CHECKED: &str = "mlirplay.checked";

impl Op<'_> {
    /// Puts the assertions in front of it that MLIR has for ops of its kind. Their messages start with `prefix`.
    pub fn verify_at_run_time(self, prefix: &str) {
        // SAFETY: the op is live, the text is copied, and no op is freed.
        unsafe { mlirplay_verify_at_run_time(self.raw(), string_ref(prefix)) }
    }

    /// Records that its accesses need no further checks.
    pub fn mark_checked(self) {
        let location = self.0.location().to_raw();
        // SAFETY: the context owns both locations, and copies the name.
        self.set_location(unsafe {
            Location::from_raw(mlirLocationNameGet(
                mlirLocationGetContext(location),
                string_ref(CHECKED),
                location,
            ))
        });
    }

    pub fn is_checked(self) -> bool {
        let location = self.0.location();
        // SAFETY: the location is a name, whose text the context owns.
        location.is_name()
            && unsafe { StringRef::from_raw(mlirIdentifierStr(mlirLocationNameGetName(location.to_raw()))) }
                == StringRef::new(CHECKED)
    }

    /// Whether each result of its last indexing map is a loop of its own.
    pub fn last_map_is_permutation(self) -> bool {
        // SAFETY: the verifier has vouched for an array of maps that is not empty.
        self.attribute("indexing_maps").is_some_and(|maps| unsafe {
            let last = mlirArrayAttrGetElement(maps.to_raw(), mlirArrayAttrGetNumElements(maps.to_raw()) - 1);
            mlirAffineMapIsProjectedPermutation(mlirAffineMapAttrGetValue(last))
        })
    }
}
