// FastISel drops an unused call of a function that writes nothing, even if it never returns.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/CodeGen/SelectionDAG/SelectionDAGISel.cpp>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_keep_endless_calls(LLVMModuleRef module, const char *) {
  for (Function &function : *unwrap(module))
    if (!function.isDeclaration() && function.onlyReadsMemory() && !function.willReturn())
      function.removeFnAttr(Attribute::Memory);
}
