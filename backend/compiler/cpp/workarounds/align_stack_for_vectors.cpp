// On x86-64, vectors that a call passes on the stack are stored with aligned moves, but an `alloca` outside the entry
// block leaves the stack aligned to 16 bytes only. So in a function with such a call, it keeps the widest alignment.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/X86/X86ISelLoweringCall.cpp>

#include "rewrite.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace {

bool hasVector(Type *type) { return type->isVectorTy() || any_of(type->subtypes(), hasVector); }

bool passesVector(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call && !isa<IntrinsicInst>(call) && any_of(call->getFunctionType()->params(), hasVector);
}

} // namespace

extern "C" void mlirplay_align_stack_for_vectors(LLVMModuleRef module, const char *) {
  for (Function &function : *unwrap(module))
    if (any_of(instructions(function), passesVector))
      for (Instruction &instruction : instructions(function))
        if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && !slot->isStaticAlloca())
          slot->setAlignment(std::max(slot->getAlign(), Align(64)));
}
