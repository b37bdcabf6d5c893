// x86's instruction that rounds to bf16 turns subnormal numbers into zeros. Code that names its intrinsics keeps it.
//
// Upstream: <https://github.com/llvm/llvm-project/issues/138424>, <https://github.com/llvm/llvm-project/pull/221052>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_round_to_bf16_in_software(LLVMModuleRef module, const char *features) {
  auto needsHardware = [](Function &function) {
    return function.getName().starts_with("llvm.x86.") && function.getName().contains("bf16");
  };
  if (none_of(*unwrap(module), hasHalfPrecision) || any_of(*unwrap(module), needsHardware))
    return;
  for (Function &function : *unwrap(module))
    if (!function.isDeclaration() && !function.hasFnAttribute("target-features"))
      function.addFnAttr("target-features", std::string(features) + ",-avx512bf16,-avxneconvert");
}
