//! The handles that a tiling returns.

use mlirplay_api::diagnostic::Diagnostic;

pub fn explain(error: &Diagnostic) -> Option<Diagnostic> {
    let help = "It returns the tiled op, and a loop for each size that is not 0. Add or remove a name before the `=`, and a type \
                at the end.";
    error
        .message
        .contains("expected number of loops to tile")
        .then(|| error.clone().with_help(help.to_owned()))
}
