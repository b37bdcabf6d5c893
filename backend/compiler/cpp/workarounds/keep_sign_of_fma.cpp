// wasi-libc's `fma` rounds the product before it adds a zero, which takes the sign from one that underflows.
//
// Upstream: mended in musl, from which wasi-libc has the function, by <https://git.musl-libc.org/cgit/musl/commit/?id=9683bd6241>

#include "rewrite.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace {

void keepSignOfProduct(Instruction &fma) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(&fma);
  if (!intrinsic || intrinsic->getIntrinsicID() != Intrinsic::fma || !fma.getType()->getScalarType()->isDoubleTy())
    return;
  IRBuilder<> builder(fma.getNextNode());
  auto isZero = [&](unsigned at) {
    return builder.CreateFCmpOEQ(fma.getOperand(at), Constant::getNullValue(fma.getType()));
  };
  Value *isProduct = builder.CreateAnd(isZero(2), builder.CreateNot(builder.CreateOr(isZero(0), isZero(1))));
  Value *result = builder.CreateSelect(isProduct, builder.CreateFMul(fma.getOperand(0), fma.getOperand(1)), &fma);
  fma.replaceUsesWithIf(result, [&](Use &use) { return use.getUser() != result; });
}

} // namespace

extern "C" void mlirplay_keep_sign_of_fma(LLVMModuleRef module, const char *) {
  forEachInstruction(module, keepSignOfProduct);
}
