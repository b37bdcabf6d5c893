//! The part of the playground's runtime that a generated caller brings along, as one C file.
//!
//! MLIR's own libraries would not do: Debian has none for the emulated targets, and they lack some of these functions.

use mlirplay_protocol::kernel::Kernel;

macro_rules! source {
    ($file:literal) => {
        include_str!(concat!("../../engine/runtime/", $file))
    };
}

const HEADING: &str =
    "// What the kernel needs of MLIR's runner utilities, as the playground implements them.\n";

/// Each file, and how the names of its functions start.
const FILES: [(&str, &[&str]); 7] = [
    (
        source!("print.c"),
        &["printI64", "printU64", "printF", "printBF", "printString", "printOpen", "printC", "printNewline"],
    ),
    (source!("memref.c"), &["printMemref", "verifyMemRef", "memrefCopy"]),
    (source!("system.c"), &["rtclock", "nanoTime", "mlirAl", "mlirFree", "_mlir_memref_to_llvm_"]),
    (source!("random.c"), &["rtsrand", "rtrand", "rtdrand", "shuffle", "stdSort"]),
    (source!("openmp.c"), &["__kmpc_", "omp_"]),
    (source!("async.c"), &["mlirAsyncRuntim"]),
    (source!("arch/aarch64_library.c"), &["setArm", "llvm.aarch64.sme."]),
];

/// `None` if libc and libm are enough.
pub fn runtime_source(kernel: &Kernel) -> Option<String> {
    let &Kernel { ref externals, has_halves, .. } = kernel;
    let is_called = |prefix: &&str| {
        externals.iter().any(|name| name.trim_start_matches("_mlir_ciface_").starts_with(prefix))
    };
    let needed: Vec<_> =
        FILES.iter().filter(|file| file.1.iter().any(is_called)).map(|file| file.0).collect();
    if needed.is_empty() && !has_halves {
        return None;
    }
    let uses = |words: &[&str]| needed.iter().any(|file| words.iter().any(|word| file.contains(word)));
    let shared = [
        Some(source!("library.h")),
        uses(&["mlirplay_fail"]).then_some(source!("platform/caller.c")),
        (has_halves || uses(&["mlirplay_widen"])).then_some(source!("half.c")),
    ];
    let lines = shared.iter().flatten().chain(&needed).flat_map(|file| [""].into_iter().chain(file.lines()));
    let kept = lines.filter(|line| !line.starts_with("#include \"") && *line != "#pragma once");
    Some(kept.fold(HEADING.to_owned(), |text, line| text + line + "\n").replace("\n\n\n", "\n\n"))
}
