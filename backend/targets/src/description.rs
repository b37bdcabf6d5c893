//! What there is to say about a target.

pub struct Description {
    /// The spelling in prose.
    pub label: &'static str,
    pub triple: &'static str,
    /// LLVM's name for its code generator, as in `LLVMInitializeRISCVTarget`.
    pub backend: &'static str,
    pub processor: Processor,
    /// What makes clang compile C for the same machine.
    pub clang_flags: &'static [&'static str],
    /// Also the size of `index`, unless a pipeline chooses another.
    pub pointer_bytes: u64,
    /// The bits of `vlen` for each unit of `vscale`, if it has scalable vectors.
    pub vscale_bits: Option<u32>,
    /// The first that the processor has are those that the automatic schedule fills.
    pub vector_registers: &'static [VectorRegisters],
    pub capabilities: &'static [Capability],
    pub defects: &'static [Defect],
    /// The MLIR dialects that only this target runs.
    pub dialects: &'static [&'static str],
    /// How the names of its own LLVM intrinsics start.
    pub intrinsic_prefix: &'static str,
    pub extra_passes: &'static [ExtraPasses],
    /// Where a register has a name for each width: the prefix of a part, and that of the whole register.
    pub register_prefixes: &'static [(&'static str, &'static str)],
    pub runner: Runner,
}

pub enum Processor {
    /// Whatever the server runs on, with all its features.
    Host,
    Named {
        cpu: &'static str,
        features: &'static str,
        abi: &'static str,
    },
}

pub struct VectorRegisters {
    /// LLVM's name for the feature that they need, unless every processor of the target has them.
    pub feature: Option<&'static str>,
    pub count: u64,
    /// For scalable vectors, the fewest that a machine may have.
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capability {
    /// LLVM generates code for `bf16`.
    Bf16,
    /// It has `f80`, which is then C's `long double`. Elsewhere that is an `f128`.
    F80,
    /// It has vectors such as `vector<[4]xf32>`, whose length the option `vlen` sets.
    ScalableVectors,
    /// It has vectors with two scalable dimensions, such as `vector<[4]x[4]xf32>`.
    Tiles,
    /// A pointer into another memory space than 0 is an ordinary pointer.
    MemorySpaces,
    /// It runs the `omp` dialect. The runtime for that calls functions by other types than they have.
    OpenMp,
    /// Its stack ends in a guard page, which a large frame has to touch on the way.
    StackGuardPage,
    /// An integer division by zero stops the program.
    TrapsOnDivision,
    /// C passes `f16` and `bf16` as LLVM does.
    HalvesInC,
    /// C can pass and return the row of a vector as LLVM does, in an SSE register.
    SseVectorsInC,
    /// An integer of 65 to 127 bits travels as two separate words, unlike C's `__int128`.
    OddIntegersAsTwoWords,
    /// C extends a narrow integer that a function returns, and does not count on the function to.
    CallerExtendsResults,
    /// A caller in C++ has its standard library.
    CppLibrary,
    /// A call must have exactly the type of its function, so a result cannot be ignored either.
    TypedCalls,
}

/// A fault of LLVM 22, the C library or the emulator on one target. The compiler has a workaround for each, under
/// `llvm/workarounds`, or refuses the programs that it would affect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    AllocaMisalignsVectorArguments,
    Bf16RoundingDropsSubnormals,
    ConstantTileSliceIsMisencoded,
    EmulatorAbortsOnVectorTruncation,
    F128LibmHasF64Digits,
    FmaLosesSignOfZero,
    HalfComparisonNeverCompiles,
    NarrowShiftKeepsUpperBits,
    OddCompressingStoreIsMasked,
    OddScalableVectorsMiscompile,
    OverflowMaskTakesTheSums,
    ScatterPermutesBackwards,
    SingleMaskArgumentAborts,
    SplitCompressingStoreSkipsAnElement,
    VectorizerCrashesOnHalves,
    VectorRowsShareOneAddress,
    WideTruncationLosesLanes,
}

/// Stock MLIR passes that the automatic pipeline adds on one target, if the module has ops for them.
pub struct ExtraPasses {
    pub needed_by: &'static [Trigger],
    pub point: ExtensionPoint,
    /// Shown with each of them, among the stages.
    pub reason: &'static str,
    /// What they can lower, for a user whose program one of them refuses.
    pub limits: Option<&'static str>,
    /// Spelled as in a pipeline.
    pub passes: &'static str,
}

#[derive(Clone, Copy)]
pub enum Trigger {
    /// An op of this dialect.
    Dialect(&'static str),
    /// An op whose operands or results have a vector with this many scalable dimensions.
    ScalableDimensions(usize),
}

/// Where extra passes go among the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtensionPoint {
    /// Tensors have become buffers, and vectors still have their several dimensions.
    BeforeVectorLowering,
    /// Just before `convert-vector-to-llvm`, whose place they may take.
    VectorConversion,
}

pub enum Runner {
    /// LLVM's JIT loads the code into the worker that compiled it.
    Jit,
    /// A second worker, which became QEMU in user mode while it waited, loads the code as a shared library.
    Qemu(Qemu),
    /// The worker that compiled the code runs it in wasmtime.
    Wasmtime,
}

pub struct Qemu {
    /// In `/usr/bin`.
    pub executable: &'static str,
    /// The value of `-cpu` for a vector length in bits.
    pub cpu: fn(u32) -> String,
    /// What that processor is called in prose.
    pub machine: &'static str,
    /// Debian's name for the architecture, as in `libc6-riscv64-cross`.
    pub debian_architecture: &'static str,
    /// Where those packages put the C library.
    pub sysroot: &'static str,
    /// What lld needs for this target, besides the flags for every shared library.
    pub linker_flags: &'static [&'static str],
    /// Says why the machine lacks this instruction, if its encoding tells.
    pub explain_illegal: fn(u32) -> Option<String>,
    /// A program that has one of these is refused, unless the installed QEMU is new enough.
    pub wrong_instructions: &'static [WrongInstructions],
}

/// Instructions that older versions of QEMU compute wrongly.
pub struct WrongInstructions {
    /// In prose.
    pub name: &'static str,
    /// They are also words in the names of the ops and intrinsics that become these instructions.
    pub mnemonics: &'static [&'static str],
    /// The fault concerns operands with integer lanes of this width.
    pub lane_bits: u32,
    pub mended_in: [u32; 3],
    pub report: &'static str,
}

impl Description {
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn has_defect(&self, defect: Defect) -> bool {
        self.defects.contains(&defect)
    }

    pub fn index_bits(&self) -> u32 {
        self.pointer_bytes as u32 * 8
    }

    /// `None` unless the target is emulated.
    pub fn qemu(&self) -> Option<&Qemu> {
        match &self.runner {
            Runner::Qemu(qemu) => Some(qemu),
            Runner::Jit | Runner::Wasmtime => None,
        }
    }

    /// Whether its code is an ELF object for Linux, which an ordinary program can link.
    pub fn runs_linux(&self) -> bool {
        !matches!(self.runner, Runner::Wasmtime)
    }
}
