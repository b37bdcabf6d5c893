//! What it takes to build a caller: the kernel's files, the compiler's flags, and an adapter where one is needed.

use bytesize::KIB;
use mlirplay_api::convention::File;
use mlirplay_protocol::kernel::{ADAPTER, sets_vector_length};
use mlirplay_protocol::process::STACK_BYTES;
use mlirplay_targets::Defect;
use mlirplay_values::prototype::{Prototype, Symbol, quoted};

use crate::call::Call;

/// The runtime's function that runs the async tasks which the kernel never awaited.
pub const DRAIN_TASKS: &str = "mlirplay_drain_tasks";

/// The command that gives the kernel as much stack as it had in the playground.
pub fn stack_limit() -> String {
    format!("ulimit -s {}", STACK_BYTES / KIB)
}

/// The part of a build that C and Python share.
pub struct Build {
    pub files: Vec<File>,
    pub commands: Vec<String>,
    /// Clang, with the flags that make it generate code as the playground does.
    pub compiler: String,
    /// The kernel, as the compiler takes it.
    pub kernel: &'static str,
    /// What follows it and the caller on the compiler's command line.
    pub libraries: &'static str,
}

impl Build {
    pub fn new(call: &Call, adapted: bool) -> Self {
        let (mut files, mut commands) = (Vec::new(), Vec::new());
        let mut lowered = "kernel.mlir";
        if let Some(recipe) = &call.kernel.recipe {
            files.extend([
                File::new("kernel.mlir", &recipe.mlir),
                File::new("pipeline.txt", &recipe.pipeline),
            ]);
            // Some passes leave IR that is valid only after the next, as `expand-realloc` does when it shrinks.
            let flags = "--verify-each=false --pass-pipeline=\"$(cat pipeline.txt)\"";
            commands.push(format!("mlir-opt-22 {flags} kernel.mlir -o lowered.mlir"));
            lowered = "lowered.mlir";
        } else {
            files.push(File::new("kernel.mlir", &call.kernel.lowered));
        }
        commands.push(format!("mlir-translate-22 --mlir-to-llvmir {lowered} -o kernel.ll"));
        let mut kernel = "kernel.ll";
        if adapted {
            files.push(File::new("adapter.ll", &adapter(call)));
            // In one module the call is inlined, which spares it a bug: on RISC-V, LLVM 22 reads every row of
            // some n-D vector parameters from the first one's place.
            commands.push("llvm-link-22 adapter.ll kernel.ll -o adapted.bc".to_owned());
            kernel = "adapted.bc";
        }
        files.extend(call.runtime.clone());
        let libraries = if call.runtime.is_some() { "runtime.c -lm" } else { "-lm" };
        Self { files, commands, compiler: compiler(call), kernel, libraries }
    }
}

fn compiler(call: &Call) -> String {
    let (kernel, target) = (call.kernel, call.interface.abi.target);
    let names_bf16_instruction = kernel
        .externals
        .iter()
        .any(|name| name.starts_with(target.intrinsic_prefix) && name.contains("bf16"));
    let rounds_to_bf16 = kernel.lowered.contains("bf16") && !names_bf16_instruction;
    let flags = [
        (
            target.has_defect(Defect::Bf16RoundingDropsSubnormals) && rounds_to_bf16,
            " -mno-avx512bf16 -mno-avxneconvert",
        ),
        (
            target.has_defect(Defect::VectorizerCrashesOnHalves) && kernel.lowered.contains("f16"),
            " -fno-vectorize",
        ),
        (kernel.has_matrices(), " -fenable-matrix"),
    ];
    let flags: String = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let level =
        if kernel.externals.iter().any(|name| sets_vector_length(name)) { 0 } else { call.options.opt_level };
    format!("clang-22 -O{level} {}{flags} -Wno-override-module", target.clang_flags.join(" "))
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
