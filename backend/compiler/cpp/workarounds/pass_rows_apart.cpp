// RISC-V passes a large row in memory, and then reads every row of one parameter from the first one's place.
// So each row becomes a parameter of its own, in calls and in definitions.
//
// Upstream: no report is known. The fault is in or near
// <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/RISCV/RISCVISelLowering.cpp>

#include "rewrite.h"

using namespace llvm;

namespace {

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

extern "C" void mlirplay_pass_rows_apart(LLVMModuleRef module, const char *) {
  forEachInstruction(module, [](Instruction &instruction) {
    if (auto *call = dyn_cast<CallInst>(&instruction))
      passRowsApart(*call);
  });
  for (Function &function : make_early_inc_range(*unwrap(module)))
    takeRowsApart(function);
}
