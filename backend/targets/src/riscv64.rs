//! 64-bit RISC-V with the vector extension, under QEMU.

use crate::description::Capability::*;
use crate::description::Defect::*;
use crate::description::{Description, Processor, Qemu, Runner, VectorRegisters};

/// The major opcodes that RISC-V leaves to vendors: custom-0 to custom-3.
const CUSTOM_OPCODES: [u32; 4] = [0x0b, 0x2b, 0x5b, 0x7b];

pub static DESCRIPTION: Description = Description {
    label: "RISC-V",
    triple: "riscv64-unknown-linux-gnu",
    backend: "RISCV",
    processor: Processor::Named { cpu: "generic-rv64", features: "+m,+a,+f,+d,+c,+v", abi: "lp64d" },
    clang_flags: &["--target=riscv64-linux-gnu", "-march=rv64gcv"],
    pointer_bytes: 8,
    vscale_bits: Some(64),
    vector_registers: &[VectorRegisters { feature: None, count: 32, bytes: 16 }],
    capabilities: &[Bf16, ScalableVectors, MemorySpaces, OpenMp, StackGuardPage, HalvesInC],
    defects: &[
        EmulatorAbortsOnVectorTruncation,
        OddCompressingStoreIsMasked,
        ScatterPermutesBackwards,
        VectorizerCrashesOnHalves,
        VectorRowsShareOneAddress,
    ],
    dialects: &[],
    intrinsic_prefix: "llvm.riscv.",
    extra_passes: &[],
    register_prefixes: &[],
    runner: Runner::Qemu(Qemu {
        executable: "qemu-riscv64",
        cpu: |vlen| format!("rv64,v=true,vext_spec=v1.0,vlen={vlen}"),
        machine: "RV64GCV",
        debian_architecture: "riscv64",
        sysroot: "/usr/riscv64-linux-gnu",
        // Relaxation would only cost time.
        linker_flags: &["--no-relax"],
        explain_illegal,
        wrong_instructions: &[],
    }),
};

fn explain_illegal(instruction: u32) -> Option<String> {
    let space = CUSTOM_OPCODES.iter().position(|&opcode| opcode == instruction & 0x7f)?;
    Some(format!(
        "Its opcode is custom-{space}, which RISC-V leaves to vendors. The assembler encodes it, but the emulated \
         machine (RV64GCV) gives it no meaning."
    ))
}
