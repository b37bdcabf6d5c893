// The parts of compiled checks that need more than the C APIs: MLIR's own checks for one op, and branches in LLVM IR.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

// What `generate-runtime-verification` would put before this op. Each message starts with `prefix`.
extern "C" void mlirplay_verify_at_run_time(MlirOperation raw, MlirStringRef prefix) {
  if (auto op = mlir::dyn_cast<mlir::RuntimeVerifiableOpInterface>(unwrap(raw))) {
    mlir::OpBuilder builder(op);
    auto message = [&](mlir::Operation *, llvm::StringRef cause) { return (unwrap(prefix) + cause).str(); };
    op.generateRuntimeVerification(builder, op->getLoc(), message);
  }
}

namespace {

using namespace llvm;

// Returns the end of a new block, which runs before `next` if any lane of the condition holds.
LLVMValueRef rarely(Value *condition, Instruction *next, bool comesBack) {
  if (condition->getType()->isVectorTy())
    condition = IRBuilder<>(next).CreateOrReduce(condition);
  if (auto *known = dyn_cast<ConstantInt>(condition); known && known->isZero())
    return nullptr;
  MDNode *weights = MDBuilder(next->getContext()).createUnlikelyBranchWeights();
  return llvm::wrap(SplitBlockAndInsertIfThen(condition, next->getIterator(), !comesBack, weights));
}

} // namespace

// Each of these three returns the place for the code that reports the finding, or null if there can be none.

extern "C" LLVMValueRef mlirplay_if_nonzero(LLVMValueRef value, LLVMValueRef before) {
  auto *next = llvm::unwrap<Instruction>(before);
  return rarely(IRBuilder<>(next).CreateIsNotNull(llvm::unwrap(value)), next, false);
}

// Asks whether it divides by zero, or else whether it divides the smallest integer by -1.
extern "C" LLVMValueRef mlirplay_if_bad_division(LLVMValueRef raw, bool byZero) {
  auto *division = llvm::unwrap<Instruction>(raw);
  IRBuilder<> builder(division);
  Type *type = division->getType();
  Value *divisor = division->getOperand(1);
  Value *isBad = builder.CreateICmpEQ(divisor, byZero ? Constant::getNullValue(type) : Constant::getAllOnesValue(type));
  if (auto *known = dyn_cast<Constant>(isBad); known && known->isNullValue())
    return nullptr;
  Value *smallest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
  if (!byZero)
    isBad = builder.CreateAnd(isBad, builder.CreateICmpEQ(division->getOperand(0), smallest));
  return rarely(isBad, division, false);
}

// Asks whether a number of the instruction's result has the low bits of `pattern`. Of a struct, only the first counts.
extern "C" LLVMValueRef mlirplay_if_holds_pattern(LLVMValueRef raw, LLVMValueRef pattern) {
  Instruction *next = llvm::unwrap<Instruction>(raw)->getNextNode();
  IRBuilder<> builder(next);
  Value *value = llvm::unwrap(raw);
  while (value->getType()->isAggregateType() && !value->getType()->isEmptyTy())
    value = builder.CreateExtractValue(value, 0);
  Type *type = value->getType();
  if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy())
    return nullptr;
  unsigned bits = type->getScalarSizeInBits();
  Type *compared = builder.getIntNTy(std::min(bits, 64u));
  value = builder.CreateBitCast(value, type->getWithNewType(builder.getIntNTy(bits)));
  value = builder.CreateTrunc(value, type->getWithNewType(compared));
  Value *wanted = builder.CreateTrunc(llvm::unwrap(pattern), compared);
  if (auto *vector = dyn_cast<VectorType>(type))
    wanted = builder.CreateVectorSplat(vector->getElementCount(), wanted);
  return rarely(builder.CreateICmpEQ(builder.CreateFreeze(value), wanted), next, true);
}

// The pointer that this one is an offset from. Null for the stack and for globals, which are never freed.
extern "C" LLVMValueRef mlirplay_heap_base(LLVMValueRef pointer) {
  Value *base = getUnderlyingObject(llvm::unwrap(pointer));
  return isa<AllocaInst, Constant>(base) ? nullptr : llvm::wrap(base);
}

// Lets LLVM move a call out of loops. With `dependsOnHeap`, only out of those that neither allocate nor free.
extern "C" void mlirplay_mark_query(LLVMValueRef raw, bool dependsOnHeap) {
  auto *function = llvm::unwrap<Function>(raw);
  function->setMemoryEffects(dependsOnHeap ? MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref) : MemoryEffects::none());
  for (auto attribute : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::Speculatable})
    function->addFnAttr(attribute);
}
