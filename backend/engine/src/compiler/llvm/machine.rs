//! LLVM's optimiser and code generators.

use std::cell::{OnceCell, RefCell};
use std::ffi::{CStr, CString, c_void};

use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::prelude::{LLVMContextRef, LLVMDiagnosticInfoRef, LLVMModuleRef};
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;
use llvm_sys::{LLVMDiagnosticSeverity, LLVMOpcode};
use mlirplay_model::target::Target;

use super::ir::{Builder, Module, Value, take_message};
use super::{qemu, thrift};

unsafe extern "C" {
    fn mlirplay_avoid_miscompiles(module: LLVMModuleRef, machine: LLVMTargetMachineRef);
    fn mlirplay_avoid_optimizer_crashes(module: LLVMModuleRef);
}

thread_local! {
    /// The errors of the code generator, which carries on after them.
    static ERRORS: RefCell<Vec<String>> = RefCell::default();
}

/// One machine for each target and optimisation level, made when it is first needed.
pub struct Machines {
    context: LLVMContextRef,
    made: [[OnceCell<Machine>; 4]; Target::ALL.len()],
}

pub struct Machine {
    raw: LLVMTargetMachineRef,
    pub(super) context: LLVMContextRef,
    pub target: Target,
    opt_level: u8,
}

#[derive(Clone, Copy)]
pub enum Output {
    Object,
    Assembly,
}

macro_rules! initialize {
    ($($step:ident),*) => {
        // SAFETY: these take nothing, and may be called more than once.
        unsafe { $($step();)* }
    };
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
        initialize!(LLVMInitializeX86TargetInfo, LLVMInitializeX86Target, LLVMInitializeX86TargetMC);
        initialize!(LLVMInitializeX86AsmPrinter, LLVMInitializeX86AsmParser);
        initialize!(LLVMInitializeRISCVTargetInfo, LLVMInitializeRISCVTarget, LLVMInitializeRISCVTargetMC);
        initialize!(LLVMInitializeRISCVAsmPrinter, LLVMInitializeRISCVAsmParser);
        initialize!(
            LLVMInitializeWebAssemblyTargetInfo,
            LLVMInitializeWebAssemblyTarget,
            LLVMInitializeWebAssemblyTargetMC
        );
        initialize!(LLVMInitializeWebAssemblyAsmPrinter, LLVMInitializeWebAssemblyAsmParser);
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
            .get_or_init(|| Machine::new(self.context, target, opt_level))
    }
}

impl Machine {
    fn new(context: LLVMContextRef, target: Target, opt_level: u8) -> Self {
        use LLVMCodeGenOptLevel::*;
        let level =
            [LLVMCodeGenLevelNone, LLVMCodeGenLevelLess, LLVMCodeGenLevelDefault, LLVMCodeGenLevelAggressive];
        let triple = CString::new(target.triple()).expect("a triple has no NUL");
        // SAFETY: the strings end in a NUL and are copied. The host's two leak, like the machine.
        let raw = unsafe {
            let (cpu, features, abi) = match target {
                Target::X86_64 => {
                    (CStr::from_ptr(LLVMGetHostCPUName()), CStr::from_ptr(LLVMGetHostCPUFeatures()), c"")
                }
                Target::Riscv64 => (c"generic-rv64", c"+m,+a,+f,+d,+c,+v", c"lp64d"),
                Target::Wasm32 => (c"generic", c"+simd128", c""),
            };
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
        Self { raw, context, target, opt_level }
    }

    pub fn raw(&self) -> LLVMTargetMachineRef {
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

    /// Level 0 is quick as it is, and level 3 is for those who want LLVM's best, however long it takes.
    fn is_thrifty(&self) -> bool {
        matches!(self.opt_level, 1 | 2)
    }

    pub fn optimize(&self, module: &Module) -> Result<(), String> {
        let unrolls = !self.is_thrifty() || thrift::can_unroll(module);
        if self.is_thrifty() {
            thrift::bound_functions(module);
        }
        let has_matrices =
            module.functions().iter().any(|function| function.name().starts_with("llvm.matrix."));
        let matrices = if has_matrices { "function(lower-matrix-intrinsics)," } else { "" };
        let passes =
            CString::new(format!("globaldce,{matrices}default<O{}>", self.opt_level)).expect("it has no NUL");
        // SAFETY: the module and the machine are live, and the options and the error are disposed of once.
        unsafe {
            mlirplay_avoid_optimizer_crashes(module.0);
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

    /// Without this, code that the optimiser proved undefined runs on into whatever comes next.
    fn trap_where_unreachable(&self, module: &Module) {
        for instruction in module.functions().into_iter().flat_map(Value::instructions) {
            if instruction.opcode() == Some(LLVMOpcode::LLVMUnreachable) {
                Builder::before(module, instruction).call_runtime("llvm.trap", module.void(), &[]);
            }
        }
    }

    /// The object that runs.
    pub fn object(&self, module: Module) -> Result<Vec<u8>, String> {
        self.trap_where_unreachable(&module);
        if self.target == Target::Riscv64 {
            qemu::emit(self, module)
        } else {
            self.emit(module, Output::Object)
        }
    }

    /// Code generation changes the module, which is therefore used up.
    pub fn emit(&self, module: Module, output: Output) -> Result<Vec<u8>, String> {
        let kind = match output {
            Output::Object => LLVMCodeGenFileType::LLVMObjectFile,
            Output::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
        };
        if self.is_thrifty() {
            thrift::bound_blocks(&module);
        }
        let (mut buffer, mut error) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: the module and the machine are live, and the buffer is copied before it is disposed of.
        let code = unsafe {
            mlirplay_avoid_miscompiles(module.0, self.raw);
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
