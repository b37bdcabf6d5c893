// wasm32's code generator never ends on a comparison of vectors of halves.
//
// Upstream: <https://github.com/llvm/llvm-project/issues/189251>

#include "rewrite.h"

using namespace llvm;

namespace {

void compareAsFloats(Instruction &comparison) {
  if (!isa<FCmpInst>(comparison))
    return;
  Type *type = comparison.getOperand(0)->getType();
  if (!type->isVectorTy() || !type->getScalarType()->isHalfTy())
    return;
  IRBuilder<> builder(&comparison);
  for (Use &operand : comparison.operands())
    operand.set(builder.CreateFPExt(operand, type->getWithNewType(builder.getFloatTy())));
}

} // namespace

extern "C" void mlirplay_compare_halves_as_floats(LLVMModuleRef module, const char *) {
  forEachInstruction(module, compareAsFloats);
}
