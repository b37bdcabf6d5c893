//! What it takes to build a caller: the kernel's files, MLIR's libraries, and an adapter where one is needed.

use super::call::Call;
use super::{File, Kernel};
use crate::convention::prototype::quoted;
use crate::convention::{Prototype, Symbol};

/// `void (result *, argument *…)`, with no result pointer if nothing is returned.
pub const ADAPTER: &str = "call_through_pointers";

const RUNNER_PREFIXES: [&str; 14] = [
    "print",
    "_mlir_",
    "memrefCopy",
    "verifyMemRef",
    "nanoTime",
    "rtclock",
    "rtsrand",
    "rtrand",
    "rtdrand",
    "shuffle",
    "stdSort",
    "mlirAl",
    "mlirFree",
    "__truncsfbf2",
];

impl Kernel {
    /// What it needs of MLIR's runner utilities.
    pub(super) fn runner_functions(&self) -> Vec<&str> {
        // Code generation adds this call, so no module declares it.
        let implied = self.mlir.contains("bf16").then_some("__truncsfbf2");
        let is_runners =
            |name: &&str| *name != "printf" && RUNNER_PREFIXES.iter().any(|start| name.starts_with(start));
        self.externals.iter().map(String::as_str).chain(implied).filter(is_runners).collect()
    }

    /// Whether it may write to C's standard output, which other languages do not flush.
    pub(super) fn prints(&self) -> bool {
        self.externals.iter().any(|name| ["print", "put", "write"].iter().any(|part| name.contains(part)))
    }

    pub(super) fn is_async(&self) -> bool {
        self.externals.iter().any(|name| name.starts_with("mlirAsyncRuntim"))
    }

    /// MLIR's libraries that it has to be linked with.
    pub(super) fn libraries(&self) -> Vec<&'static str> {
        let runner = (!self.runner_functions().is_empty()).then_some([
            "mlir_runner_utils",
            "mlir_c_runner_utils",
            "mlir_float16_utils",
        ]);
        runner.into_iter().flatten().chain(self.is_async().then_some("mlir_async_runtime")).collect()
    }
}

/// The part of a build that C and Python share.
pub struct Build {
    pub files: Vec<File>,
    pub commands: Vec<String>,
    /// The LLVM IR to compile.
    pub input: &'static str,
    /// The linker's flags.
    pub libraries: String,
}

impl Build {
    pub fn new(call: &Call, adapted: bool, libraries: &[&str]) -> Self {
        let mut files = vec![File::new("kernel.mlir", &call.kernel.mlir)];
        let mut commands = Vec::new();
        let mut lowered = "kernel.mlir";
        if let Some(pipeline) = &call.kernel.pipeline {
            files.push(File::new("pipeline.txt", pipeline));
            commands.push(
                "mlir-opt-22 --pass-pipeline=\"$(cat pipeline.txt)\" kernel.mlir -o lowered.mlir".to_owned(),
            );
            lowered = "lowered.mlir";
        }
        commands.push(format!("mlir-translate-22 --mlir-to-llvmir {lowered} -o kernel.ll"));
        let mut input = "kernel.ll";
        if adapted {
            files.push(File::new("adapter.ll", &adapter(call)));
            // In one module the call is inlined, which spares it a bug: on RISC-V, LLVM 22 reads every row of
            // some n-D vector parameters from the first one's place.
            commands.push("llvm-link-22 kernel.ll adapter.ll -o adapted.bc".to_owned());
            input = "adapted.bc";
        }
        let mut flags = String::from("-lm");
        if !libraries.is_empty() {
            commands.push("lib=$(llvm-config-22 --libdir)".to_owned());
            flags += " -L\"$lib\" -Wl,-rpath,\"$lib\"";
            flags.extend(libraries.iter().map(|library| format!(" -l{library}")));
        }
        Self { files, commands, input, libraries: flags }
    }
}

/// LLVM IR that makes the call for a language which has no way to pass its values.
fn adapter(call: &Call) -> String {
    let (interface, abi) = (&call.interface, call.interface.abi);
    let plain = Prototype::new(call.signature, Symbol::Plain, abi);
    let result = (!interface.results.is_empty()).then(|| "ptr %result".to_owned());
    let pointers: Vec<_> = result
        .into_iter()
        .chain(interface.arguments.iter().map(|item| format!("ptr %arg{}", item.slot)))
        .collect();
    let mut body = String::new();
    let mut operands = Vec::new();
    for (number, operand) in plain.parameters.iter().enumerate() {
        let (ty, mut address) = (operand.ty.ir(abi), format!("%arg{}", operand.slots[0]));
        if operand.offset > 0 {
            body += &format!("  %at{number} = getelementptr i8, ptr {address}, i64 {}\n", operand.offset);
            address = format!("%at{number}");
        }
        body += &format!("  %value{number} = load {ty}, ptr {address}\n");
        operands.push(format!("{ty} %value{number}"));
    }
    let returned = plain.result_ir();
    let invocation =
        format!("call {returned} @{}({}) alwaysinline", quoted(&plain.name), operands.join(", "));
    body += &match interface.results.len() {
        0 => format!("  {invocation}\n"),
        _ => format!("  %returned = {invocation}\n  store {returned} %returned, ptr %result\n"),
    };
    format!(
        "; The caller's language cannot pass these types as LLVM does, so it hands over pointers to them.\n\n\
         {}\n\ndefine void @{ADAPTER}({}) {{\n{body}  ret void\n}}",
        plain.declaration(),
        pointers.join(", ")
    )
}
