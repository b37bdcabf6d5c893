//! What IREE's converter is asked, and what it answers.
//!
//! A compiler cannot start a process. So it sends a [`Conversion`] to the server, which has a worker become the
//! converter, and sends the [`Converted`] back.

use crate::frame::{Encoded, FrameError, FrameKind};

/// The release whose faults the import's steps mend. Others have other faults.
pub const IREE_VERSION: &str = "3.14.0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::FromRepr)]
#[repr(u8)]
pub enum ConverterTask {
    /// Parses and verifies.
    Read,
    /// The same for VHLO, the portable form of StableHLO, which it turns into StableHLO.
    ReadPortable,
    /// These two print bytecode as people read it. All others print the generic form, which MLIR 22 can parse.
    Disassemble,
    DisassemblePortable,
    LowerChlo,
    LowerStableHlo,
    LowerOnnx,
    SimplifyTorch,
    LowerTorch,
    /// The same for a module with the probes of a trace.
    LowerTorchWithCalls,
}

/// The passes that read VHLO cannot be named, but are the first three of this pipeline.
const PORTABLE_PIPELINE: &str = "iree-stablehlo-input-transformation-pipeline";
const FIRST_THREE_PASSES: &str = "--mlir-debug-counter=pass-execution-skip=0,pass-execution-count=3";

impl ConverterTask {
    pub const fn passes(self) -> &'static str {
        match self {
            Self::Read | Self::Disassemble => "",
            Self::ReadPortable | Self::DisassemblePortable => PORTABLE_PIPELINE,
            Self::LowerChlo => "func.func(chlo-legalize-to-stablehlo)",
            // That pipeline too, without its simplifications, some of which change a result.
            Self::LowerStableHlo => {
                "func.func(iree-stablehlo-legalize-control-flow),iree-stablehlo-preprocessing-flatten-scf-tuples,\
                 iree-stablehlo-preprocessing-flatten-cfg-tuples,func.func(iree-stablehlo-preprocessing-einsum-to-dot-general,\
                 iree-stablehlo-preprocessing-unfuse-batch-norm),iree-stablehlo-to-iree-input,reconcile-unrealized-casts"
            }
            Self::LowerOnnx => "torch-onnx-to-torch-backend-pipeline",
            Self::SimplifyTorch => "torchdynamo-export-to-torch-backend-pipeline",
            Self::LowerTorch => "torch-backend-to-linalg-on-tensors-backend-pipeline",
            // That pipeline without its last pass, which only verifies, and refuses every call.
            Self::LowerTorchWithCalls => {
                "func.func(torch-restructure-non-constant-axes,torch-fuse-quantized-ops,convert-torch-to-tmtensor,\
                 canonicalize,convert-torch-to-linalg,canonicalize,convert-torch-to-scf,convert-torch-to-arith,\
                 convert-torch-to-tensor),convert-torch-conversion-to-mlprogram,func.func(memref-expand,canonicalize,\
                 resolve-shaped-type-result-dims,cse),torch-func-backend-type-conversion,\
                 func.func(canonicalize,torch-finalizing-backend-type-conversion)"
            }
        }
    }

    /// For `iree-opt`, which reads its standard input.
    pub fn flags(self) -> Vec<String> {
        let pipeline = format!("--pass-pipeline=builtin.module({})", self.passes());
        let mut flags = vec![
            "--mlir-disable-threading",
            "--allow-unregistered-dialect",
            "--mlir-print-op-on-diagnostic=false",
            &pipeline,
        ];
        if !matches!(self, Self::Disassemble | Self::DisassemblePortable) {
            flags.extend(["--mlir-print-op-generic", "--mlir-print-debuginfo"]);
        }
        // Its error names a constant that is left, and only the dump shows the op that uses it.
        flags.extend((self == Self::LowerTorch).then_some("--mlir-print-ir-after-failure"));
        flags.extend((self.passes() == PORTABLE_PIPELINE).then_some(FIRST_THREE_PASSES));
        flags.into_iter().map(str::to_owned).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Conversion {
    pub task: ConverterTask,
    pub input: Vec<u8>,
}

impl Conversion {
    pub fn encode(&self) -> Encoded<'_> {
        Encoded::new(FrameKind::Convert, &[self.task as u8], &self.input)
    }

    pub fn decode(payload: &[u8]) -> Result<Self, FrameError> {
        let (&task, input) = payload.split_first().ok_or(FrameError::Malformed)?;
        Ok(Self { task: ConverterTask::from_repr(task).ok_or(FrameError::Malformed)?, input: input.to_vec() })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    pub ending: Ending,
    /// The module if it succeeded, and else its messages.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Ending {
    Succeeded,
    Refused,
    NotInstalled,
}

impl Converted {
    pub fn encode(&self) -> Encoded<'_> {
        Encoded::new(FrameKind::Converted, &[self.ending as u8], self.text.as_bytes())
    }

    pub fn decode(kind: FrameKind, payload: &[u8]) -> Result<Self, FrameError> {
        let (&ending, text) =
            payload.split_first().filter(|_| kind == FrameKind::Converted).ok_or(FrameError::Kind(kind))?;
        let ending = Ending::from_repr(ending).ok_or(FrameError::Malformed)?;
        Ok(Self { ending, text: String::from_utf8_lossy(text).into_owned() })
    }
}
