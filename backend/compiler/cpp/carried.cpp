// Takes one value out of those that a loop or a conditional of `scf` carries.

#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace {

// An op cannot lose a result, so another takes its regions.
void eraseResult(Operation *op, unsigned position) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(), op->getResultTypes(), op->getAttrs());
  state.types.erase(state.types.begin() + position);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *smaller = OpBuilder(op).create(state);
  for (OpResult result : smaller->getResults())
    op->getResult(result.getResultNumber() + (result.getResultNumber() >= position)).replaceAllUsesWith(result);
  op->erase();
}

// The loop's body gets the initial value in every iteration instead.
void eraseInitial(Operation *op, unsigned operand, BlockArgument argument, Operation *yield, unsigned yielded) {
  yield->eraseOperand(yielded);
  argument.replaceAllUsesWith(op->getOperand(operand));
  argument.getOwner()->eraseArgument(argument.getArgNumber());
  op->eraseOperand(operand);
}

} // namespace

// `position` counts the results, and after those the initial values of an `scf.while`. False if that one has to stay.
extern "C" bool mlirplay_erase_carried(MlirOperation raw, unsigned position) {
  Operation *op = unwrap(raw);
  auto loop = dyn_cast<scf::WhileOp>(op);
  if (position >= op->getNumResults()) {
    position -= op->getNumResults();
    if (!loop || position >= op->getNumOperands())
      return false;
    eraseInitial(op, position, loop.getBeforeArguments()[position], loop.getYieldOp(), position);
    return true;
  }
  if (!op->getResult(position).use_empty())
    return false;
  if (auto counted = dyn_cast<scf::ForOp>(op)) {
    eraseInitial(op, counted.getNumControlOperands() + position, counted.getRegionIterArg(position),
                 counted.getBody()->getTerminator(), position);
  } else if (loop && loop.getAfterArguments()[position].use_empty()) {
    loop.getAfterBody()->eraseArgument(position);
    loop.getConditionOp().getArgsMutable().erase(position);
  } else if (isa<scf::IfOp, scf::IndexSwitchOp>(op)) {
    for (Region &region : op->getRegions())
      region.front().getTerminator()->eraseOperand(position);
  } else {
    return false;
  }
  eraseResult(op, position);
  return true;
}
