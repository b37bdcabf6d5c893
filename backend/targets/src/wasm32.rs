//! WebAssembly with SIMD and 32-bit addresses, under wasmtime.

use crate::description::Defect::*;
use crate::description::{Capability, Description, Processor, Runner, VectorRegisters};

pub static DESCRIPTION: Description = Description {
    label: "wasm32",
    triple: "wasm32-unknown-wasi",
    backend: "WebAssembly",
    processor: Processor::Named { cpu: "generic", features: "+simd128", abi: "" },
    // Debian's wasi-libc is filed under this triple, which clang deprecates.
    clang_flags: &["--target=wasm32-wasi", "-Wno-deprecated", "-msimd128"],
    pointer_bytes: 4,
    vscale_bits: None,
    // wasm has no registers. Cranelift keeps its locals in those of SSE, of which it needs two for itself.
    vector_registers: &[VectorRegisters { feature: None, count: 14, bytes: 16 }],
    capabilities: &[Capability::TrapsOnDivision, Capability::TypedCalls],
    defects: &[
        F128LibmHasF64Digits,
        FmaLosesSignOfZero,
        HalfComparisonNeverCompiles,
        NarrowShiftKeepsUpperBits,
    ],
    dialects: &[],
    intrinsic_prefix: "llvm.wasm.",
    extra_passes: &[],
    register_prefixes: &[],
    runner: Runner::Wasmtime,
};
