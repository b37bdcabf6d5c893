//! Writes an `mlir-opt` command that can be pasted into bash or zsh, with its input inside it.
//!
//! The input may come from a stranger's link, so none of it may reach the shell or the terminal as anything but text.

use std::fmt::Write;

/// Debian's name for it. The playground, too, reads ops and attributes of unknown dialects.
const MLIR_OPT: &str = "mlir-opt-22 --allow-unregistered-dialect";
const DELIMITER: &str = "EOF";

/// The remarks become comments of the input, since an interactive zsh takes no `#` comments.
pub fn mlir_opt(pipeline: &str, remarks: &[String], ir: &str) -> String {
    let comments =
        remarks.iter().flat_map(|remark| remark.split(['\n', '\r'])).map(|line| format!("// {line}\n"));
    with_input(pipeline, &format!("{}{ir}", comments.collect::<String>()), "")
}

/// Also runs what comes out. `entry` must be a plain word.
pub fn mlir_runner(pipeline: &str, ir: &str, entry: &str, level: u8) -> String {
    let libraries =
        ["runner_utils", "c_runner_utils"].map(|it| format!("$(llvm-config-22 --libdir)/libmlir_{it}.so"));
    let runner = format!(
        "mlir-runner-22 -O{level} -e {entry} -entry-point-result=void -shared-libs={}",
        libraries.join(",")
    );
    with_input(pipeline, ir, &format!(" | {runner}"))
}

/// `rest` follows `mlir-opt` on its line.
fn with_input(pipeline: &str, ir: &str, rest: &str) -> String {
    let (command, input) =
        (format!("{MLIR_OPT} --pass-pipeline={}", quote(pipeline)), format!("{}\n", ir.trim_end()));
    if input.split('\n').all(fits_a_here_document) {
        return format!("{command} <<'{DELIMITER}'{rest}\n{input}{DELIMITER}\n");
    }
    // MLIR escapes its strings, but prints the attributes and types of an unknown dialect as they were written.
    let lines: String = input.split_terminator('\n').map(|line| format!(" \\\n{}", quote(line))).collect();
    format!("printf '%s\\n'{lines} |\n{command}{rest}\n")
}

/// A pasted tab would start a completion, and other control characters act as keys.
fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn fits_a_here_document(line: &str) -> bool {
    line != DELIMITER && line.bytes().all(is_printable)
}

/// One word of printable characters. It holds no `!`, on whose quoting the shells' versions disagree.
fn quote(text: &str) -> String {
    let is_plain = |byte: u8| is_printable(byte) && !matches!(byte, b'\'' | b'!' | b'\\');
    if text.bytes().all(is_plain) {
        return format!("'{text}'");
    }
    let mut word = String::from("$'");
    for byte in text.bytes() {
        if is_plain(byte) {
            word.push(byte.into());
        } else {
            _ = write!(word, "\\x{byte:02x}");
        }
    }
    word + "'"
}
