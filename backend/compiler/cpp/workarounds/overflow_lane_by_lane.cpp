// Where AArch64 needs the overflow flags of a vector operation as the bits of one integer, as a gather's mask does,
// LLVM takes the bits of the sums in their place. So such an operation is done lane by lane.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/AArch64/AArch64ISelLowering.cpp>

#include "rewrite.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

extern "C" void mlirplay_overflow_lane_by_lane(LLVMModuleRef module, const char *) {
  forEachInstruction(module, [](Instruction &instruction) {
    auto *operation = dyn_cast<WithOverflowInst>(&instruction);
    auto *type = operation ? dyn_cast<FixedVectorType>(operation->getLHS()->getType()) : nullptr;
    if (!type)
      return;
    IRBuilder<> builder(operation);
    Value *pair = PoisonValue::get(operation->getType());
    Value *parts[] = {builder.CreateExtractValue(pair, 0), builder.CreateExtractValue(pair, 1)};
    for (unsigned at = 0; at < type->getNumElements(); ++at) {
      Value *lane = builder.CreateIntrinsic(operation->getIntrinsicID(), {type->getElementType()},
                                            {builder.CreateExtractElement(operation->getLHS(), at),
                                             builder.CreateExtractElement(operation->getRHS(), at)});
      for (unsigned part : {0, 1})
        parts[part] = builder.CreateInsertElement(parts[part], builder.CreateExtractValue(lane, part), at);
    }
    for (unsigned part : {0, 1})
      pair = builder.CreateInsertValue(pair, parts[part], part);
    operation->replaceAllUsesWith(pair);
    operation->eraseFromParent();
  });
}
