// wasm32 shifts lanes by differing amounts one at a time, in 32 bits, and may leave a narrow lane's upper bits
// dirty. A scalar shift clears them.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/WebAssembly/WebAssemblyISelLowering.cpp>

#include "rewrite.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace {

void shiftLaneByLane(Instruction &shift) {
  auto *type = dyn_cast<FixedVectorType>(shift.getType());
  if (shift.getOpcode() != Instruction::LShr || !type || type->getScalarSizeInBits() >= 32 ||
      getSplatValue(shift.getOperand(1)))
    return;
  IRBuilder<> builder(&shift);
  Value *lanes = PoisonValue::get(type);
  for (unsigned at = 0; at < type->getNumElements(); ++at) {
    Value *number = builder.CreateExtractElement(shift.getOperand(0), at);
    Value *amount = builder.CreateExtractElement(shift.getOperand(1), at);
    lanes = builder.CreateInsertElement(lanes, builder.CreateLShr(number, amount), at);
  }
  shift.replaceAllUsesWith(lanes);
  shift.eraseFromParent();
}

} // namespace

extern "C" void mlirplay_shift_lane_by_lane(LLVMModuleRef module, const char *) {
  forEachInstruction(module, shiftLaneByLane);
}
