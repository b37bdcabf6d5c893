//! The Debian packages that a caller's commands need, besides those that these depend on.

use mlirplay_api::convention::Language;
use mlirplay_targets::{Qemu, Target};

/// melior's build compiles C++, runs bindgen, and links MLIR and LLVM statically with all that they use.
const MELIOR: [&str; 7] = [
    "g++",
    "libmlir-22-dev",
    "llvm-22-dev",
    "libclang-22-dev",
    "libpolly-22-dev",
    "libzstd-dev",
    "zlib1g-dev",
];

pub fn needed(target: Target, language: Language, commands: &[String]) -> Vec<String> {
    let runs = |tool: &str| commands.iter().any(|command| command.starts_with(tool));
    let lists: [(bool, &[&str]); 5] = [
        // bindgen too asks Clang where the system's headers are.
        (true, &["clang-22"]),
        (runs("mlir-translate-22"), &["mlir-22-tools"]),
        (runs("llvm-link-22"), &["llvm-22"]),
        (language == Language::Python, &["python3-numpy"]),
        (language == Language::Rust, &MELIOR),
    ];
    let cross = target.qemu().map(|Qemu { debian_architecture: arch, .. }| {
        [
            "lld-22".into(),
            format!("libc6-dev-{arch}-cross"),
            format!("libgcc-12-dev-{arch}-cross"),
            "qemu-user".into(),
        ]
    });
    let native = lists.into_iter().filter(|list| list.0).flat_map(|list| list.1).map(ToString::to_string);
    native.chain(cross.into_iter().flatten()).collect()
}
