//! LLVM's optimiser and code generators, as they come.

use std::cell::{OnceCell, RefCell};
use std::ffi::{CStr, CString, c_void};

use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef};
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;
use mlirplay_targets::{Processor, Target, VectorRegisters};

use super::ir::{Module, take_message};

unsafe extern "C" {
    safe fn mlirplay_initialize_backends();
}

thread_local! {
    /// The errors of the code generator, which carries on after them.
    static ERRORS: RefCell<Vec<String>> = RefCell::default();
}

/// One machine for each target and optimisation level, made when it is first needed.
pub struct Machines {
    pub(super) context: LLVMContextRef,
    made: [[OnceCell<Machine>; 4]; Target::ALL.len()],
}

pub struct Machine {
    raw: LLVMTargetMachineRef,
    pub(super) context: LLVMContextRef,
    pub target: Target,
    pub(super) opt_level: u8,
    pub(super) features: CString,
}

#[derive(Clone, Copy)]
pub enum Output {
    Object,
    Assembly,
}

/// The widest that code for the target can use. On the host, that depends on its processor.
pub fn vector_registers(target: Target) -> &'static VectorRegisters {
    let features = match target.processor {
        Processor::Named { features, .. } => features.to_owned(),
        // SAFETY: the string is ours to dispose of.
        Processor::Host => unsafe { take_message(LLVMGetHostCPUFeatures()) },
    };
    let has = |feature| features.split(',').any(|it| it.strip_prefix('+') == Some(feature));
    let mut kinds = target.description().vector_registers.iter();
    kinds.find(|it| it.feature.is_none_or(has)).expect("the last kind needs no feature")
}

impl Machines {
    pub fn new() -> Self {
        extern "C" fn keep_errors(said: LLVMDiagnosticInfoRef, _: *mut c_void) {
            // SAFETY: the diagnostic lives for this call.
            let (severity, text) =
                unsafe { (LLVMGetDiagInfoSeverity(said), take_message(LLVMGetDiagInfoDescription(said))) };
            if severity == LLVMDiagnosticSeverity::LLVMDSError {
                ERRORS.with_borrow_mut(|errors| errors.push(text));
            }
        }
        mlirplay_initialize_backends();
        // SAFETY: the context is never disposed of, and the handler needs no data.
        let context = unsafe {
            let context = LLVMContextCreate();
            LLVMContextSetDiagnosticHandler(context, Some(keep_errors), std::ptr::null_mut());
            context
        };
        Self { context, made: Default::default() }
    }

    pub fn get(&self, target: Target, opt_level: u8) -> &Machine {
        let opt_level = opt_level.min(3);
        self.made[target as usize][usize::from(opt_level)]
            .get_or_init(|| Machine::new(self.context, target, &target.processor, opt_level))
    }
}

impl Machine {
    pub(super) fn new(context: LLVMContextRef, target: Target, processor: &Processor, opt_level: u8) -> Self {
        use LLVMCodeGenOptLevel::*;
        let level =
            [LLVMCodeGenLevelNone, LLVMCodeGenLevelLess, LLVMCodeGenLevelDefault, LLVMCodeGenLevelAggressive];
        let [cpu, features, abi] = match *processor {
            Processor::Named { cpu, features, abi } => [cpu, features, abi].map(str::to_owned),
            // SAFETY: both calls return strings that are ours to dispose of.
            Processor::Host => unsafe {
                [take_message(LLVMGetHostCPUName()), take_message(LLVMGetHostCPUFeatures()), String::new()]
            },
        };
        let [triple, cpu, features, abi] = [target.triple.to_owned(), cpu, features, abi]
            .map(|text| CString::new(text).expect("it has no NUL"));
        // SAFETY: the strings end in a NUL and are copied.
        let raw = unsafe {
            let (mut backend, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
            assert_eq!(
                LLVMGetTargetFromTriple(triple.as_ptr(), &mut backend, &mut error),
                0,
                "LLVM has {target}"
            );
            let options = LLVMCreateTargetMachineOptions();
            LLVMTargetMachineOptionsSetCPU(options, cpu.as_ptr());
            LLVMTargetMachineOptionsSetFeatures(options, features.as_ptr());
            LLVMTargetMachineOptionsSetABI(options, abi.as_ptr());
            LLVMTargetMachineOptionsSetCodeGenOptLevel(options, level[usize::from(opt_level)]);
            LLVMTargetMachineOptionsSetRelocMode(options, LLVMRelocMode::LLVMRelocPIC);
            let machine = LLVMCreateTargetMachineWithOptions(backend, triple.as_ptr(), options);
            LLVMDisposeTargetMachineOptions(options);
            machine
        };
        Self { raw, context, target, opt_level, features }
    }

    pub(super) fn raw(&self) -> LLVMTargetMachineRef {
        self.raw
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the machine is live, and the layout is ours to dispose of.
        unsafe {
            let layout = LLVMCreateTargetDataLayout(self.raw);
            let text = take_message(LLVMCopyStringRepOfTargetData(layout));
            LLVMDisposeTargetData(layout);
            text
        }
    }

    /// `None` unless it is LLVM IR, as text or as bitcode.
    pub fn parse(&self, text: impl AsRef<[u8]>) -> Option<Module> {
        let text = text.as_ref();
        let (mut module, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: the buffer copies the text, and is disposed of once.
        let failed = unsafe {
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), c"".as_ptr());
            let failed = LLVMParseIRInContext2(self.context, buffer, &mut module, &mut error) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            failed
        };
        if failed {
            take_message(error);
        }
        (!failed).then(|| Module(module))
    }

    pub fn optimize(&self, module: &Module, unrolls: bool) -> Result<(), String> {
        let has_matrices =
            module.functions().iter().any(|function| function.name().starts_with("llvm.matrix."));
        let matrices = if has_matrices { "function(lower-matrix-intrinsics)," } else { "" };
        self.run_passes(module, &format!("globaldce,{matrices}default<O{}>", self.opt_level), unrolls)
    }

    pub(super) fn run_passes(&self, module: &Module, passes: &str, unrolls: bool) -> Result<(), String> {
        let passes = CString::new(passes).expect("it has no NUL");
        // SAFETY: the module and the machine are live, and the options and the error are disposed of once.
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetSLPVectorization(options, (self.opt_level > 1).into());
            LLVMPassBuilderOptionsSetLoopUnrolling(options, unrolls.into());
            LLVMPassBuilderOptionsSetLoopInterleaving(options, unrolls.into());
            let error = LLVMRunPasses(module.0, passes.as_ptr(), self.raw, options);
            LLVMDisposePassBuilderOptions(options);
            if !error.is_null() {
                let message = LLVMGetErrorMessage(error);
                let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                LLVMDisposeErrorMessage(message);
                return Err(text);
            }
        }
        Ok(())
    }

    /// The error is the linker's.
    pub(super) fn link(&self, module: &Module, other: Module) -> Result<(), String> {
        if module.absorb(other) { Ok(()) } else { Err(ERRORS.take().join("\n")) }
    }

    /// Code generation changes the module, which is therefore used up.
    pub fn emit(&self, module: Module, output: Output) -> Result<Vec<u8>, String> {
        let kind = match output {
            Output::Object => LLVMCodeGenFileType::LLVMObjectFile,
            Output::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
        };
        let (mut buffer, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: the module and the machine are live, and the buffer is copied before it is disposed of.
        let code = unsafe {
            if LLVMTargetMachineEmitToMemoryBuffer(self.raw, module.0, kind, &mut error, &mut buffer) != 0 {
                return Err(take_message(error));
            }
            let code =
                std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer))
                    .to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            code
        };
        ERRORS.take().into_iter().next().map_or(Ok(code), Err)
    }
}
