// AArch64's selector takes a constant slice of an SME tile for an offset from a register that nothing has set. An empty
// piece of assembly hides the slice's value from it.
//
// Upstream: <https://github.com/llvm/llvm-project/issues/203295>

#include "rewrite.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace {

void hideSlice(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || !call->getCalledFunction()->getName().starts_with("llvm.aarch64.sme."))
    return;
  IRBuilder<> builder(call);
  Type *word = builder.getInt32Ty();
  InlineAsm *identity = InlineAsm::get(FunctionType::get(word, word, false), "", "=r,0", false);
  // The tile's own number is an immediate.
  for (Use &argument : call->args())
    if (argument->getType() == word && !call->paramHasAttr(argument.getOperandNo(), Attribute::ImmArg))
      argument.set(builder.CreateCall(identity, argument.get()));
}

} // namespace

extern "C" void mlirplay_keep_tile_slices_in_registers(LLVMModuleRef module, const char *) {
  forEachInstruction(module, hideSlice);
}
