// Steers LLVM IR around what LLVM 22's optimiser and code generators get wrong.

#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

// wasm32 shifts lanes by differing amounts one at a time, in 32 bits, and may leave a narrow lane's upper bits
// dirty. A scalar shift clears them.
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

// wasm32's code generator never ends on a comparison of vectors of halves.
void compareAsFloats(Instruction &comparison) {
  Type *type = comparison.getOperand(0)->getType();
  if (!type->isVectorTy() || !type->getScalarType()->isHalfTy())
    return;
  IRBuilder<> builder(&comparison);
  for (Use &operand : comparison.operands())
    operand.set(builder.CreateFPExt(operand, type->getWithNewType(builder.getFloatTy())));
}

// wasi-libc's `fma` rounds the product before it adds a zero, which takes the sign from one that underflows.
void keepSignOfProduct(IntrinsicInst &fma) {
  IRBuilder<> builder(fma.getNextNode());
  auto isZero = [&](unsigned at) {
    return builder.CreateFCmpOEQ(fma.getOperand(at), Constant::getNullValue(fma.getType()));
  };
  Value *isProduct = builder.CreateAnd(isZero(2), builder.CreateNot(builder.CreateOr(isZero(0), isZero(1))));
  Value *result = builder.CreateSelect(isProduct, builder.CreateFMul(fma.getOperand(0), fma.getOperand(1)), &fma);
  fma.replaceUsesWithIf(result, [&](Use &use) { return use.getUser() != result; });
}

void avoidFaultsOfWasm(Instruction &instruction) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::fma && instruction.getType()->getScalarType()->isDoubleTy())
    keepSignOfProduct(*intrinsic);
  else if (isa<FCmpInst>(instruction))
    compareAsFloats(instruction);
  else
    shiftLaneByLane(instruction);
}

// x86's instruction that rounds to bf16 turns subnormal numbers into zeros. Code that names its intrinsics keeps it.
void roundToBf16InSoftware(Module &module, StringRef features) {
  auto needsHardware = [](Function &function) {
    return function.getName().starts_with("llvm.x86.") && function.getName().contains("bf16");
  };
  if (any_of(module, needsHardware))
    return;
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasFnAttribute("target-features"))
      function.addFnAttr("target-features", (features + ",-avx512bf16,-avxneconvert").str());
}

bool hasHalfPrecision(const Function &function) {
  return any_of(instructions(function), [](auto &it) { return it.getType()->getScalarType()->is16bitFPTy(); });
}

// FastISel drops an unused call of a function that writes nothing, even if it never returns.
void keepEndlessCalls(Function &function) {
  if (!function.isDeclaration() && function.onlyReadsMemory() && !function.willReturn())
    function.removeFnAttr(Attribute::Memory);
}

// An n-D vector, which is an array of rows.
bool hasRows(Type *type) {
  return type->isArrayTy() && (type->getArrayElementType()->isVectorTy() || hasRows(type->getArrayElementType()));
}

void appendRowTypes(Type *type, SmallVectorImpl<Type *> &rows) {
  if (!hasRows(type))
    return rows.push_back(type);
  for (unsigned at = 0; at < type->getArrayNumElements(); ++at)
    appendRowTypes(type->getArrayElementType(), rows);
}

void appendRows(IRBuilder<> &builder, Value *value, SmallVectorImpl<Value *> &rows) {
  if (!hasRows(value->getType()))
    return rows.push_back(value);
  for (unsigned at = 0; at < value->getType()->getArrayNumElements(); ++at)
    appendRows(builder, builder.CreateExtractValue(value, at), rows);
}

Value *joinRows(IRBuilder<> &builder, Type *type, Argument *&next) {
  if (!hasRows(type))
    return next++;
  Value *joined = PoisonValue::get(type);
  for (unsigned at = 0; at < type->getArrayNumElements(); ++at)
    joined = builder.CreateInsertValue(joined, joinRows(builder, type->getArrayElementType(), next), at);
  return joined;
}

// Null if no parameter has rows.
FunctionType *withRowsApart(FunctionType *type) {
  if (none_of(type->params(), hasRows))
    return nullptr;
  SmallVector<Type *> rows;
  for (Type *parameter : type->params())
    appendRowTypes(parameter, rows);
  return FunctionType::get(type->getReturnType(), rows, type->isVarArg());
}

// Each parameter's attributes move with it, and a row has none.
AttributeList withRowsApart(AttributeList attributes, FunctionType *type) {
  SmallVector<Type *> rows;
  SmallVector<AttributeSet> parameters;
  for (auto [at, parameter] : enumerate(type->params())) {
    appendRowTypes(parameter, rows);
    parameters.resize(rows.size(), hasRows(parameter) ? AttributeSet() : attributes.getParamAttrs(at));
  }
  return AttributeList::get(type->getContext(), attributes.getFnAttrs(), attributes.getRetAttrs(), parameters);
}

// RISC-V passes a large row in memory, and then reads every row of one parameter from the first one's place.
// So each row becomes a parameter of its own, in calls and in definitions.
void passRowsApart(CallInst &call) {
  FunctionType *type = withRowsApart(call.getFunctionType());
  if (!type)
    return;
  IRBuilder<> builder(&call);
  SmallVector<Value *> rows;
  for (Value *argument : call.args())
    appendRows(builder, argument, rows);
  CallInst *apart = builder.CreateCall(type, call.getCalledOperand(), rows);
  apart->setCallingConv(call.getCallingConv());
  apart->setAttributes(withRowsApart(call.getAttributes(), call.getFunctionType()));
  call.replaceAllUsesWith(apart);
  call.eraseFromParent();
}

void takeRowsApart(Function &function) {
  FunctionType *type = withRowsApart(function.getFunctionType());
  if (!type || function.isDeclaration())
    return;
  Function *apart = Function::Create(type, function.getLinkage(), "", function.getParent());
  apart->copyAttributesFrom(&function);
  apart->setAttributes(withRowsApart(function.getAttributes(), function.getFunctionType()));
  apart->takeName(&function);
  apart->splice(apart->begin(), &function);
  IRBuilder<> builder(&apart->getEntryBlock(), apart->getEntryBlock().begin());
  Argument *next = apart->arg_begin();
  for (Argument &parameter : function.args())
    parameter.replaceAllUsesWith(joinRows(builder, parameter.getType(), next));
  function.replaceAllUsesWith(apart);
  function.eraseFromParent();
}

} // namespace

// For RISC-V, the loop vectorizer crashes on the absolute value of an f16 or a bf16. The attribute keeps it away.
extern "C" void mlirplay_avoid_optimizer_crashes(LLVMModuleRef raw) {
  Module &module = *unwrap(raw);
  for (Function &function : module)
    if (module.getTargetTriple().isRISCV() && hasHalfPrecision(function))
      function.addFnAttr(Attribute::NoImplicitFloat);
}

extern "C" void mlirplay_avoid_miscompiles(LLVMModuleRef raw, const TargetMachine *machine) {
  Module &module = *unwrap(raw);
  const Triple &target = module.getTargetTriple();
  for_each(module, keepEndlessCalls);
  if (target.isX86() && any_of(module, hasHalfPrecision))
    roundToBf16InSoftware(module, machine->getTargetFeatureString());
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (target.isWasm())
        avoidFaultsOfWasm(instruction);
      else if (auto *call = dyn_cast<CallInst>(&instruction); call && target.isRISCV())
        passRowsApart(*call);
    }
  if (target.isRISCV())
    for (Function &function : make_early_inc_range(module))
      takeRowsApart(function);
}
