// `convert-vector-to-llvm` for a 32-bit `index`. The stock pass takes it to have 64 bits, whatever the module says.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::vector;

namespace {

// As `VectorOptions` in `src/ir/transforms.rs`.
struct Options {
  bool reassociatesReductions, forces32BitIndices, usesVectorAlignment;
  MlirStringRef contractLowering, transposeLowering;
};

// Rewrites vector ops into those that convert directly to LLVM.
void simplify(Operation *root, const Options &options) {
  // MLIR has checked the names already.
  VectorContractLowering contracts = *symbolizeVectorContractLowering(unwrap(options.contractLowering));
  VectorTransposeLowering transposes = *symbolizeVectorTransposeLowering(unwrap(options.transposeLowering));
  RewritePatternSet patterns(root->getContext());
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, contracts);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns, options.forces32BitIndices);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns, transposes);
  if (contracts == VectorContractLowering::LLVMIntr)
    populateVectorContractToMatrixMultiply(patterns);
  if (transposes == VectorTransposeLowering::LLVMIntr)
    populateVectorTransposeToFlatTranspose(patterns);
  // Whatever does not converge is reported later, as an op left behind.
  (void)applyPatternsGreedily(root, std::move(patterns));
}

} // namespace

// The result is not valid until the operands of calls and descriptors have been resized.
extern "C" bool mlirplay_convert_vectors_32(MlirOperation raw, const Options *options) {
  Operation *root = unwrap(raw);
  MLIRContext *context = root->getContext();
  simplify(root, *options);

  LowerToLLVMOptions narrow(context);
  narrow.overrideIndexBitwidth(32);
  narrow.dataLayout = llvm::DataLayout("p:32:32");
  LLVMTypeConverter converter(context, narrow);
  RewritePatternSet patterns(context);
  populateVectorTransferLoweringPatterns(patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns, options->reassociatesReductions,
                                         options->forces32BitIndices, options->usesVectorAlignment);
  LLVMConversionTarget target(*context);
  target.addLegalDialect<arith::ArithDialect, memref::MemRefDialect>();
  return succeeded(applyPartialConversion(root, target, std::move(patterns)));
}
