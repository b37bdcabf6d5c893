//! x86-64: the server's own processor.

use crate::description::Capability::*;
use crate::description::{
    Defect, Description, ExtensionPoint, ExtraPasses, Processor, Runner, Trigger, VectorRegisters,
};

pub static DESCRIPTION: Description = Description {
    label: "x86-64",
    triple: "x86_64-unknown-linux-gnu",
    backend: "X86",
    processor: Processor::Host,
    // Baseline x86-64 has neither a fused multiply-add nor the instructions of `x86vector`.
    clang_flags: &["-march=native"],
    pointer_bytes: 8,
    vscale_bits: None,
    vector_registers: &[
        VectorRegisters { feature: Some("avx512f"), count: 32, bytes: 64 },
        VectorRegisters { feature: Some("avx"), count: 16, bytes: 32 },
        VectorRegisters { feature: None, count: 16, bytes: 16 },
    ],
    capabilities: &[
        Bf16,
        F80,
        MemorySpaces,
        OpenMp,
        StackGuardPage,
        TrapsOnDivision,
        HalvesInC,
        SseVectorsInC,
        OddIntegersAsTwoWords,
        CallerExtendsResults,
        CppLibrary,
    ],
    defects: &[
        Defect::AllocaMisalignsVectorArguments,
        Defect::Bf16RoundingDropsSubnormals,
        Defect::SingleMaskArgumentAborts,
    ],
    dialects: &["x86vector"],
    intrinsic_prefix: "llvm.x86.",
    extra_passes: &[ExtraPasses {
        needed_by: &[Trigger::Dialect("x86vector")],
        point: ExtensionPoint::VectorConversion,
        reason: "Vector ops become LLVM's, and those of x86 become its intrinsics.",
        limits: None,
        passes: "convert-vector-to-llvm{enable-x86vector force-32bit-vector-indices=false}",
    }],
    register_prefixes: &[],
    runner: Runner::Jit,
};
