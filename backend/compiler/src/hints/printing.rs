//! `vector.print` of a tensor or a memref, which is how people first try to see one.

use mlirplay_api::diagnostic::Diagnostic;

/// MLIR's own message names no type that would do: "must be , but got".
pub fn explain(error: &Diagnostic) -> Option<Diagnostic> {
    let ty = error
        .message
        .strip_prefix("'vector.print' op operand")?
        .split_once("but got '")?
        .1
        .trim_end_matches('\'');
    let help = "There is no need to print it: the Values tab shows what each line computes, and so does `mlirplay run \
                --view values`. Delete this line.";
    (ty.contains("tensor<") || ty.starts_with("memref<")).then(|| {
        let message = format!("vector.print takes a number or a vector, and this is a {ty}");
        Diagnostic { message, ..error.clone() }.with_help(help.to_owned())
    })
}
