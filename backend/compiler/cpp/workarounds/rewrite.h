// What the workarounds for LLVM share. `src/llvm/workarounds.rs` says where and when each one runs.

#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

// `rewrite` may erase the instruction that it is given.
template <typename Rewrite> void forEachInstruction(LLVMModuleRef module, Rewrite rewrite) {
  for (llvm::Function &function : *llvm::unwrap(module))
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      rewrite(instruction);
}

// Whether it computes an `f16` or a `bf16`.
inline bool hasHalfPrecision(const llvm::Function &function) {
  auto isHalf = [](const llvm::Instruction &it) { return it.getType()->getScalarType()->is16bitFPTy(); };
  return llvm::any_of(llvm::instructions(function), isHalf);
}
