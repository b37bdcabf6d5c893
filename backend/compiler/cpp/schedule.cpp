// Tells Rust of each op of a transform schedule, just before it is applied. MLIR's interpreter has no such hook, so the
// linker sends its calls of `TransformState::applyTransform` here, as for `safeguards.cpp`.

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::transform;

#define APPLY_TRANSFORM "_ZN4mlir9transform14TransformState14applyTransformENS0_20TransformOpInterfaceE"

DiagnosedSilenceableFailure stockApply(TransformState *, TransformOpInterface) asm("__real_" APPLY_TRANSFORM);
DiagnosedSilenceableFailure watchedApply(TransformState *, TransformOpInterface) asm("__wrap_" APPLY_TRANSFORM);

namespace {

using Watcher = void (*)(MlirOperation op, void *data);

Watcher watcher = nullptr;
void *watcherData = nullptr;

} // namespace

DiagnosedSilenceableFailure watchedApply(TransformState *state, TransformOpInterface op) {
  // These only run the ops inside them, on the payload itself. Others may try theirs on a copy.
  if (!watcher || isa<ForeachOp, IncludeOp, NamedSequenceOp, SequenceOp>(op.getOperation()))
    return stockApply(state, op);
  Watcher watch = watcher;
  llvm::SaveAndRestore<Watcher> innerOpsAreUnwatched(watcher, nullptr);
  watch(wrap(op.getOperation()), watcherData);
  return stockApply(state, op);
}

// Null stops it.
extern "C" void mlirplay_watch_schedule(Watcher watch, void *data) {
  watcher = watch;
  watcherData = data;
}
