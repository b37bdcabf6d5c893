//! The Debian packages that a caller's commands need, besides those that these depend on.

use super::Language;
use super::call::Call;
use crate::target::Target;

const RISCV: [&str; 4] = ["lld-22", "libc6-dev-riscv64-cross", "libgcc-12-dev-riscv64-cross", "qemu-user"];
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

pub fn needed(call: &Call, language: Language, commands: &[String]) -> Vec<&'static str> {
    let runs = |tool: &str| commands.iter().any(|command| command.starts_with(tool));
    let lists: [(bool, &[&str]); 6] = [
        // bindgen too asks Clang where the system's headers are.
        (true, &["clang-22"]),
        (runs("mlir-translate-22"), &["mlir-22-tools"]),
        (runs("llvm-link-22"), &["llvm-22"]),
        (call.interface.abi.target == Target::Riscv64, &RISCV),
        (language == Language::Python, &["python3-numpy"]),
        (language == Language::Rust, &MELIOR),
    ];
    lists.into_iter().filter(|list| list.0).flat_map(|list| list.1).copied().collect()
}
