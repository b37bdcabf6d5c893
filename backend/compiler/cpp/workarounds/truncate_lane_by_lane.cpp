// On AArch64, LLVM loses lanes when it truncates a vector of integers wider than 64 bits whose length is no power of two.
// So each lane is truncated by itself.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/CodeGen/SelectionDAG/LegalizeVectorTypes.cpp>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_truncate_lane_by_lane(LLVMModuleRef module, const char *) {
  forEachInstruction(module, [](Instruction &truncation) {
    auto *type = dyn_cast<FixedVectorType>(truncation.getType());
    if (!isa<TruncInst>(truncation) || !type || isPowerOf2_32(type->getNumElements()) ||
        truncation.getOperand(0)->getType()->getScalarSizeInBits() <= 64)
      return;
    IRBuilder<> builder(&truncation);
    Value *result = PoisonValue::get(type);
    for (unsigned at = 0; at < type->getNumElements(); ++at) {
      Value *lane = builder.CreateExtractElement(truncation.getOperand(0), at);
      result = builder.CreateInsertElement(result, builder.CreateTrunc(lane, type->getElementType()), at);
    }
    truncation.replaceAllUsesWith(result);
    truncation.eraseFromParent();
  });
}
