// With AVX-512, a call copies a `<1 x i1>` from a mask register straight to a byte register, and LLVM aborts on that.
// So calls pass an `i1`, which the callee finds in the same place.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/X86/X86ISelLoweringCall.cpp>

#include "rewrite.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace {

Type *withBits(Type *type) {
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return vector->getNumElements() == 1 && vector->getElementType()->isIntegerTy(1) ? vector->getElementType() : type;
  if (type->isArrayTy())
    return ArrayType::get(withBits(type->getArrayElementType()), type->getArrayNumElements());
  auto changes = [](Type *member) { return withBits(member) != member; };
  if (auto *record = dyn_cast<StructType>(type); record && any_of(record->elements(), changes))
    return StructType::get(type->getContext(), map_to_vector(record->elements(), withBits), record->isPacked());
  return type;
}

Value *toBits(IRBuilder<> &builder, Value *value) {
  Type *type = withBits(value->getType());
  if (type == value->getType())
    return value;
  if (!type->isAggregateType())
    return builder.CreateExtractElement(value, uint64_t{0});
  Value *whole = PoisonValue::get(type);
  for (unsigned at = 0; at < (type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements()); ++at)
    whole = builder.CreateInsertValue(whole, toBits(builder, builder.CreateExtractValue(value, at)), at);
  return whole;
}

} // namespace

extern "C" void mlirplay_pass_single_masks_as_bits(LLVMModuleRef module, const char *) {
  forEachInstruction(module, [](Instruction &instruction) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || isa<IntrinsicInst>(call) || call->isInlineAsm())
      return;
    IRBuilder<> builder(call);
    for (Use &argument : call->args())
      argument.set(toBits(builder, argument));
    FunctionType *type = call->getFunctionType();
    call->mutateFunctionType(
        FunctionType::get(type->getReturnType(), map_to_vector(type->params(), withBits), type->isVarArg()));
  });
}
