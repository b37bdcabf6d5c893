//! Keeps the time to turn loops and conditionals into branches linear.

use super::Internal;

pub static BACKWARDS: Internal = Internal {
    name: "lower-scf-backwards",
    reason: "From first to last, convert-scf-to-cf takes quadratic time, so its patterns run from last to first.",
    stand_in: None,
    run: |lowering| {
        lowering.module.lower_scf_backwards();
        Ok(())
    },
};
