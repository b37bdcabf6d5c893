//! When to steer LLVM IR around a fault of LLVM 22. These run after the user's own pipeline too.
//!
//! Each has a file of its name in `cpp/workarounds`, which describes the fault and links upstream.

use std::ffi::c_char;

use llvm_sys::prelude::LLVMModuleRef;
use mlirplay_targets::Defect;

use super::ir::Module;
use super::machine::Machine;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before {
    Optimizer,
    CodeGenerator,
}

pub struct Workaround {
    pub name: &'static str,
    /// `None` if every target needs it.
    pub defect: Option<Defect>,
    pub before: Before,
    rewrite: unsafe extern "C" fn(module: LLVMModuleRef, features: *const c_char),
}

unsafe extern "C" {
    fn mlirplay_keep_halves_scalar(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_keep_endless_calls(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_round_to_bf16_in_software(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_keep_sign_of_fma(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_compare_halves_as_floats(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_shift_lane_by_lane(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_keep_tile_slices_in_registers(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_pass_rows_apart(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_scatter_lane_by_lane(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_overflow_lane_by_lane(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_unroll_constant_compression(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_truncate_lane_by_lane(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_pad_compressed_stores(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_pass_single_masks_as_bits(module: LLVMModuleRef, features: *const c_char);
    fn mlirplay_align_stack_for_vectors(module: LLVMModuleRef, features: *const c_char);
}

pub static ALL: &[Workaround] = &[
    Workaround {
        name: "keep-halves-scalar",
        defect: Some(Defect::VectorizerCrashesOnHalves),
        before: Before::Optimizer,
        rewrite: mlirplay_keep_halves_scalar,
    },
    Workaround {
        name: "keep-endless-calls",
        defect: None,
        before: Before::CodeGenerator,
        rewrite: mlirplay_keep_endless_calls,
    },
    Workaround {
        name: "round-to-bf16-in-software",
        defect: Some(Defect::Bf16RoundingDropsSubnormals),
        before: Before::CodeGenerator,
        rewrite: mlirplay_round_to_bf16_in_software,
    },
    Workaround {
        name: "keep-sign-of-fma",
        defect: Some(Defect::FmaLosesSignOfZero),
        before: Before::CodeGenerator,
        rewrite: mlirplay_keep_sign_of_fma,
    },
    Workaround {
        name: "compare-halves-as-floats",
        defect: Some(Defect::HalfComparisonNeverCompiles),
        before: Before::CodeGenerator,
        rewrite: mlirplay_compare_halves_as_floats,
    },
    Workaround {
        name: "shift-lane-by-lane",
        defect: Some(Defect::NarrowShiftKeepsUpperBits),
        before: Before::CodeGenerator,
        rewrite: mlirplay_shift_lane_by_lane,
    },
    Workaround {
        name: "pass-rows-apart",
        defect: Some(Defect::VectorRowsShareOneAddress),
        before: Before::CodeGenerator,
        rewrite: mlirplay_pass_rows_apart,
    },
    Workaround {
        name: "keep-tile-slices-in-registers",
        defect: Some(Defect::ConstantTileSliceIsMisencoded),
        before: Before::CodeGenerator,
        rewrite: mlirplay_keep_tile_slices_in_registers,
    },
    Workaround {
        name: "pad-compressed-stores",
        defect: Some(Defect::OddCompressingStoreIsMasked),
        before: Before::CodeGenerator,
        rewrite: mlirplay_pad_compressed_stores,
    },
    Workaround {
        name: "scatter-lane-by-lane",
        defect: Some(Defect::ScatterPermutesBackwards),
        before: Before::CodeGenerator,
        rewrite: mlirplay_scatter_lane_by_lane,
    },
    Workaround {
        name: "overflow-lane-by-lane",
        defect: Some(Defect::OverflowMaskTakesTheSums),
        before: Before::CodeGenerator,
        rewrite: mlirplay_overflow_lane_by_lane,
    },
    Workaround {
        name: "unroll-constant-compression",
        defect: Some(Defect::SplitCompressingStoreSkipsAnElement),
        before: Before::CodeGenerator,
        rewrite: mlirplay_unroll_constant_compression,
    },
    Workaround {
        name: "truncate-lane-by-lane",
        defect: Some(Defect::WideTruncationLosesLanes),
        before: Before::CodeGenerator,
        rewrite: mlirplay_truncate_lane_by_lane,
    },
    Workaround {
        name: "pass-single-masks-as-bits",
        defect: Some(Defect::SingleMaskArgumentAborts),
        before: Before::CodeGenerator,
        rewrite: mlirplay_pass_single_masks_as_bits,
    },
    Workaround {
        name: "align-stack-for-vectors",
        defect: Some(Defect::AllocaMisalignsVectorArguments),
        before: Before::CodeGenerator,
        rewrite: mlirplay_align_stack_for_vectors,
    },
];

impl Workaround {
    pub fn apply(&self, module: &Module, machine: &Machine) {
        // SAFETY: the module is live, and the features are a C string that is only read.
        unsafe { (self.rewrite)(module.raw(), machine.features.as_ptr()) }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use mlirplay_targets::{Processor, Target};

    use super::*;
    use crate::llvm::machine::Output;
    use crate::testing::with_compiler;

    /// The other workarounds are tested by running snippets. These two faults show only on some hosts.
    #[test]
    fn stock_llvm_still_rounds_to_bf16_with_the_instruction_that_drops_subnormals() {
        with_compiler(|compiler| {
            let processor = Processor::Named { cpu: "x86-64", features: "+avx512bf16,+avx512vl", abi: "" };
            let machine = Machine::new(compiler.machines.context, Target::X86_64, &processor, 2);
            let source = "define bfloat @round(float %x) { %y = fptrunc float %x to bfloat  ret bfloat %y }";
            let uses_instruction = |module| {
                String::from_utf8(machine.emit(module, Output::Assembly).unwrap())
                    .unwrap()
                    .contains("vcvtneps2bf16")
            };
            assert!(uses_instruction(machine.parse(source).unwrap()));

            let mended = machine.parse(source).unwrap();
            ALL.iter().find(|it| it.name == "round-to-bf16-in-software").unwrap().apply(&mended, &machine);
            assert!(!uses_instruction(mended));
        });
    }

    #[test]
    fn stock_llvm_still_aborts_on_passing_a_mask_of_one_lane() {
        let source = "declare void @g([2 x <1 x i1>])
            define void @f(ptr %p) { %m = load [2 x <1 x i1>], ptr %p  call void @g([2 x <1 x i1>] %m)  ret void }";
        let features = "+avx512f,+avx512bw,+avx512vl,+avx512dq";
        let mut llc = Command::new("llc-22");
        llc.args(["-mtriple=x86_64", "-mattr", features]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut llc = llc.spawn().unwrap();
        llc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
        assert!(String::from_utf8_lossy(&llc.wait_with_output().unwrap().stderr).contains("physreg copy"));

        with_compiler(|compiler| {
            let processor = Processor::Named { cpu: "x86-64", features, abi: "" };
            let machine = Machine::new(compiler.machines.context, Target::X86_64, &processor, 2);
            let mended = machine.parse(source).unwrap();
            ALL.iter().find(|it| it.name == "pass-single-masks-as-bits").unwrap().apply(&mended, &machine);
            assert!(machine.emit(mended, Output::Assembly).is_ok());
        });
    }
}
