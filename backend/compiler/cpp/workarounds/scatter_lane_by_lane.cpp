// On RISC-V, LLVM turns an unmasked scatter to a permutation of neighbours into a shuffle and a store, and shuffles by
// the permutation where it needs the inverse. So such a scatter becomes one store for each lane.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/RISCV/RISCVISelLowering.cpp>

#include "rewrite.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

extern "C" void mlirplay_scatter_lane_by_lane(LLVMModuleRef module, const char *) {
  forEachVectorStore(module, Intrinsic::masked_scatter, [](IntrinsicInst *scatter, FixedVectorType *type) {
    Value *values = scatter->getArgOperand(0), *addresses = scatter->getArgOperand(1);
    auto *offsets = dyn_cast<GEPOperator>(addresses);
    auto varies = [](Value *index) { return index->getType()->isVectorTy() && !isa<Constant>(index); };
    bool isConstant = isa<Constant>(addresses) || (offsets && none_of(offsets->indices(), varies));
    if (!isConstant || !PatternMatch::match(scatter->getArgOperand(2), PatternMatch::m_AllOnes()))
      return;
    IRBuilder<> builder(scatter);
    for (unsigned at = 0; at < type->getNumElements(); ++at)
      builder.CreateAlignedStore(builder.CreateExtractElement(values, at), builder.CreateExtractElement(addresses, at),
                                 scatter->getParamAlign(1).valueOrOne());
    scatter->eraseFromParent();
  });
}
