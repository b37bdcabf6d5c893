// `sparsification-and-bufferization` with the options that only the `sparsifier` pipeline can give it.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/SparseTensor/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

// `options` are those of the pass itself, which take the place of the defaults below.
extern "C" bool mlirplay_sparsify(MlirOperation root, MlirStringRef options, bool freesBuffers,
                                  bool initializesBuffers, bool onlyAnalyses) {
  SparsificationOptions sparsification;
  sparsification.enableRuntimeLibrary = false;
  std::unique_ptr<Pass> pass = createSparsificationAndBufferizationPass(
      getBufferizationOptionsForSparsification(onlyAnalyses), sparsification, freesBuffers,
      /*enableRuntimeLibrary=*/false, initializesBuffers, /*vectorLength=*/0, /*enableVLAVectorization=*/false,
      /*enableSIMDIndex32=*/false, /*enableGPULibgen=*/false, SparseEmitStrategy::kFunctional,
      SparseParallelizationStrategy::kNone);
  if (failed(pass->initializeOptions(unwrap(options), [](const Twine &) { return failure(); })))
    return false;
  PassManager manager(unwrap(root)->getName());
  manager.addPass(std::move(pass));
  return succeeded(manager.run(unwrap(root)));
}
