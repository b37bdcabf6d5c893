// On AArch64, LLVM splits a long compressing store, and advances the address by the lanes that the first part keeps. If a
// load does the advancing and that count then folds to 0, it advances by one element. So a store whose mask is a constant
// becomes one store for each lane that it keeps.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/AArch64/AArch64ISelLowering.cpp>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_unroll_constant_compression(LLVMModuleRef module, const char *) {
  forEachVectorStore(module, Intrinsic::masked_compressstore, [](IntrinsicInst *store, FixedVectorType *type) {
    auto *mask = dyn_cast<Constant>(store->getArgOperand(2));
    if (!mask || isa<ConstantExpr>(mask) || mask->containsConstantExpression())
      return;
    IRBuilder<> builder(store);
    for (unsigned lane = 0, kept = 0; lane < type->getNumElements(); ++lane)
      if (mask->getAggregateElement(lane)->isOneValue())
        builder.CreateAlignedStore(builder.CreateExtractElement(store->getArgOperand(0), lane),
                                   builder.CreateConstGEP1_32(type->getElementType(), store->getArgOperand(1), kept++),
                                   Align(1));
    store->eraseFromParent();
  });
}
