// MLIR's own patterns from `scf` to `cf`, in an order that takes linear time.

#include "mlir/CAPI/IR.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

// Each pattern moves the rest of the op's block into a new one. From the end, that rest is short.
extern "C" void mlirplay_lower_scf_backwards(MlirOperation root) {
  MLIRContext *context = unwrap(root)->getContext();
  context->loadDialect<arith::ArithDialect, cf::ControlFlowDialect>();
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();

  // The patterns of these ops move what is nested in them, so the list stays valid.
  SmallVector<Operation *> ops;
  unwrap(root)->walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (isa<scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(op))
      ops.push_back(op);
  });
  PatternRewriter rewriter(context);
  for (Operation *op : ops)
    // Other parents may allow only one block. What is left goes to the stock pass.
    if (isa<FunctionOpInterface>(op->getParentOp()))
      (void)applicator.matchAndRewrite(op, rewriter);
}
