// LLVM widens a vector whose length is no power of two, and on RISC-V forgets meanwhile that its store compresses.
// So such a store gets further lanes here, which are masked off.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/CodeGen/SelectionDAG/LegalizeVectorTypes.cpp>

#include "rewrite.h"

using namespace llvm;

extern "C" void mlirplay_pad_compressed_stores(LLVMModuleRef module, const char *) {
  forEachVectorStore(module, Intrinsic::masked_compressstore, [](IntrinsicInst *store, FixedVectorType *type) {
    if (isPowerOf2_32(type->getNumElements()))
      return;
    // Past the vector's own lanes, the shuffle takes the first of the zeros.
    SmallVector<int> lanes(PowerOf2Ceil(type->getNumElements()));
    for (unsigned at = 0; at < lanes.size(); ++at)
      lanes[at] = std::min(at, type->getNumElements());
    IRBuilder<> builder(store);
    auto padded = [&](Value *vector) {
      return builder.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()), lanes);
    };
    builder.CreateMaskedCompressStore(padded(store->getArgOperand(0)), store->getArgOperand(1),
                                      store->getParamAlign(1), padded(store->getArgOperand(2)));
    store->eraseFromParent();
  });
}
