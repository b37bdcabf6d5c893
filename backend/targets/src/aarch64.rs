//! 64-bit Arm with NEON, SVE and SME, under QEMU.

use crate::description::Capability::*;
use crate::description::Defect::*;
use crate::description::ExtensionPoint::*;
use crate::description::Trigger::*;
use crate::description::{
    Description, ExtraPasses, Processor, Qemu, Runner, Trigger, VectorRegisters, WrongInstructions,
};

const TILE_LIMITS: &str = "MLIR lowers only these on tiles: constants, broadcasts, transfers of a memref's last two dimensions, \
    transposes of one tile, adding outer products of floats, access to slices, and the ops of `arm_sme`. A tile is updated \
    in place, so its old value cannot be used again, and it cannot cross a call.";

/// What lives in SME's tiles: a vector with two scalable dimensions.
const TILES: &[Trigger] = &[ScalableDimensions(2), Dialect("arm_sme")];

pub static DESCRIPTION: Description = Description {
    label: "AArch64",
    triple: "aarch64-unknown-linux-gnu",
    backend: "AArch64",
    processor: Processor::Named {
        cpu: "generic",
        features: "+v8.6a,+sve2,+sme,+sme-f64f64,+sme-i16i64,+sme-fa64,+i8mm,+bf16",
        abi: "",
    },
    clang_flags: &["--target=aarch64-linux-gnu", "-march=armv8.6-a+sve2+sme+sme-f64f64+sme-i16i64+sme-fa64"],
    pointer_bytes: 8,
    vscale_bits: Some(128),
    vector_registers: &[VectorRegisters { feature: None, count: 32, bytes: 16 }],
    capabilities: &[
        Bf16,
        ScalableVectors,
        Tiles,
        MemorySpaces,
        OpenMp,
        StackGuardPage,
        HalvesInC,
        CallerExtendsResults,
    ],
    defects: &[
        ConstantTileSliceIsMisencoded,
        OddScalableVectorsMiscompile,
        OverflowMaskTakesTheSums,
        SplitCompressingStoreSkipsAnElement,
        WideTruncationLosesLanes,
    ],
    dialects: &["arm_neon", "arm_sve", "arm_sme"],
    intrinsic_prefix: "llvm.aarch64.",
    extra_passes: &[
        ExtraPasses {
            needed_by: TILES,
            point: BeforeVectorLowering,
            reason: "Vectors with two scalable dimensions become SME's tiles, which are loaded and stored slice by slice.",
            limits: Some(TILE_LIMITS),
            passes: "arm-sme-vector-legalization,canonicalize{enable-patterns=none},convert-arith-to-arm-sme,\
                convert-vector-to-arm-sme,convert-arm-sme-to-scf",
        },
        ExtraPasses {
            needed_by: &[Dialect("arm_sme")],
            point: VectorConversion,
            reason: "A function with tiles runs in streaming mode, and each tile gets its part of the ZA register.",
            limits: Some(TILE_LIMITS),
            passes: "func.func(enable-arm-streaming{streaming-mode=streaming-locally za-mode=new-za if-required-by-ops},\
                convert-arm-sme-to-llvm)",
        },
        ExtraPasses {
            needed_by: &[Dialect("arm_neon")],
            point: VectorConversion,
            reason: "NEON's ops on two dimensions become its intrinsics, which take flat vectors.",
            limits: None,
            passes: "arm-neon-2d-to-intr",
        },
        ExtraPasses {
            needed_by: &[ScalableDimensions(1), Dialect("arm_sve")],
            point: VectorConversion,
            reason: "Masks are stored as whole predicate registers, and vector ops become LLVM's and SVE's intrinsics.",
            limits: None,
            passes: "func.func(arm-sve-legalize-vector-storage),\
                convert-vector-to-llvm{enable-arm-sve enable-arm-i8mm force-32bit-vector-indices=false}",
        },
    ],
    register_prefixes: &[("w", "x"), ("b", "v"), ("h", "v"), ("s", "v"), ("d", "v"), ("q", "v")],
    runner: Runner::Qemu(Qemu {
        executable: "qemu-aarch64",
        // No code here signs its pointers, and emulating that is slow.
        cpu: |vlen| {
            format!("max,pauth=off,sve-default-vector-length={0},sme-default-vector-length={0}", vlen / 8)
        },
        machine: "Armv9 with SME",
        debian_architecture: "arm64",
        sysroot: "/usr/aarch64-linux-gnu",
        linker_flags: &[],
        explain_illegal,
        wrong_instructions: &[WrongInstructions {
            name: "SME's outer products of i8",
            mnemonics: &["smopa", "smops", "umopa", "umops", "sumopa", "sumops", "usmopa", "usmops"],
            lane_bits: 8,
            mended_in: [8, 2, 3],
            report: "https://gitlab.com/qemu-project/qemu/-/issues/2083",
        }],
    }),
};

fn explain_illegal(instruction: u32) -> Option<String> {
    let is_sme = instruction & 0x9e00_0000 == 0x8000_0000;
    is_sme.then(|| {
        "It is an SME instruction that needs streaming mode, or SME2, which the emulated machine lacks."
            .to_owned()
    })
}
