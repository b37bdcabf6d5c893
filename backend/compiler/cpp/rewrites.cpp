// Rewrites that MLIR's C API cannot express.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

// `canonicalize` with only the patterns of one dialect's ops.
extern "C" void mlirplay_canonicalize_dialect(MlirOperation root, MlirStringRef dialect) {
  MLIRContext *context = unwrap(root)->getContext();
  RewritePatternSet patterns(context);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    if (name.getDialectNamespace() == unwrap(dialect))
      name.getCanonicalizationPatterns(patterns, context);
  auto config = GreedyRewriteConfig().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  // Whatever does not converge is reported later, as an op left behind.
  (void)applyPatternsGreedily(unwrap(root), std::move(patterns), config);
}

// Clears `nuw` on every address, and on the sums and products that make up its offset.
extern "C" void mlirplay_allow_negative_offsets(MlirOperation root) {
  using namespace LLVM;
  SmallVector<Value> offsets;
  unwrap(root)->walk([&](GEPOp address) {
    address.setNoWrapFlags(bitEnumClear(address.getNoWrapFlags(), GEPNoWrapFlags::nuw));
    llvm::append_range(offsets, address.getDynamicIndices());
  });
  while (!offsets.empty()) {
    auto term = offsets.pop_back_val().getDefiningOp<IntegerOverflowFlagsInterface>();
    if (term && term.hasNoUnsignedWrap()) {
      term.setOverflowFlags(bitEnumClear(term.getOverflowFlags(), IntegerOverflowFlags::nuw));
      llvm::append_range(offsets, term->getOperands());
    }
  }
}

// Turns every bf16 into an i16 with the same bits. Only ops that merely move them may be left.
extern "C" void mlirplay_bf16_to_bits(MlirOperation root) {
  Type bits = IntegerType::get(unwrap(root)->getContext(), 16);
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](BFloat16Type) { return bits; });
  replacer.addReplacement([&](FloatAttr number) -> std::optional<Attribute> {
    if (!number.getType().isBF16())
      return std::nullopt;
    return IntegerAttr::get(bits, number.getValue().bitcastToAPInt());
  });
  replacer.addReplacement([&](DenseElementsAttr numbers) -> std::optional<Attribute> {
    if (!numbers.getElementType().isBF16())
      return std::nullopt;
    return numbers.bitcast(bits);
  });
  replacer.recursivelyReplaceElementsIn(unwrap(root), /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}
