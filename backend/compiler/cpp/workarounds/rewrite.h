// What the workarounds for LLVM share. `src/llvm/workarounds.rs` says where and when each one runs.

#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

// `rewrite` may erase the instruction that it is given.
template <typename Rewrite> void forEachInstruction(LLVMModuleRef module, Rewrite rewrite) {
  for (llvm::Function &function : *llvm::unwrap(module))
    for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      rewrite(instruction);
}

// The same for each call of the intrinsic that stores a vector of fixed length. `rewrite` also gets that vector's type.
template <typename Rewrite> void forEachVectorStore(LLVMModuleRef module, llvm::Intrinsic::ID id, Rewrite rewrite) {
  forEachInstruction(module, [&](llvm::Instruction &instruction) {
    if (auto *store = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction); store && store->getIntrinsicID() == id)
      if (auto *type = llvm::dyn_cast<llvm::FixedVectorType>(store->getArgOperand(0)->getType()))
        rewrite(store, type);
  });
}

// Whether it computes an `f16` or a `bf16`.
inline bool hasHalfPrecision(const llvm::Function &function) {
  auto isHalf = [](const llvm::Instruction &it) { return it.getType()->getScalarType()->is16bitFPTy(); };
  return llvm::any_of(llvm::instructions(function), isHalf);
}
