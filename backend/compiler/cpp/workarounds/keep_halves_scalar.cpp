// For RISC-V, the loop vectorizer crashes on the absolute value of an f16 or a bf16. The attribute keeps it away.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/RISCV/RISCVTargetTransformInfo.cpp>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_keep_halves_scalar(LLVMModuleRef module, const char *) {
  for (Function &function : *unwrap(module))
    if (hasHalfPrecision(function))
      function.addFnAttr(Attribute::NoImplicitFloat);
}
