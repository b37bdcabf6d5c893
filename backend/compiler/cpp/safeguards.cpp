// Keeps MLIR 22 from simplifications that change a result. They run inside the parser and inside passes that
// cannot be left out, and no option turns them off.
//
// The linker sends calls of each function `f` below to `__wrap_f`: `build.rs` finds them by that prefix.
// The numbers are reports in llvm/llvm-project, which `src/passes/workarounds/safeguards.rs` links.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/Pass.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace mlir;

using FoldResults = SmallVectorImpl<OpFoldResult>;

#define INTERCEPT(Result, name, symbol, ...)                                                                 \
  Result stock##name(__VA_ARGS__) asm("__real_" symbol);                                                     \
  Result guarded##name(__VA_ARGS__) asm("__wrap_" symbol)

INTERCEPT(LogicalResult, Fold, "_ZN4mlir9Operation4foldERN4llvm15SmallVectorImplINS_12OpFoldResultEEE",
          Operation *, FoldResults &);
INTERCEPT(LogicalResult, FoldWith,
          "_ZN4mlir9Operation4foldEN4llvm8ArrayRefINS_9AttributeEEERNS1_15SmallVectorImplINS_12OpFoldResultEEE",
          Operation *, ArrayRef<Attribute>, FoldResults &);
INTERCEPT(AffineExpr, Sum, "_ZNK4mlir10AffineExprplES0_", const AffineExpr *, AffineExpr);
INTERCEPT(AffineExpr, Difference, "_ZNK4mlir10AffineExprmiES0_", const AffineExpr *, AffineExpr);

namespace {

bool areOn = false;
unsigned indexBits = 64;
// What was kept from running since Rust last asked, worded to follow "without".
std::set<std::string> withheld;

// The folders of `arith` compute with 64 bits, where a negative or large `index` has other bits than at run time.
bool hasWideIndexConstant(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    Attribute constant;
    if (!getElementTypeOrSelf(operand).isIndex() || !matchPattern(operand, m_Constant(&constant)))
      return false;
    auto isWide = [](const APInt &number) { return !number.isIntN(indexBits - 1); };
    if (auto scalar = dyn_cast<IntegerAttr>(constant))
      return isWide(scalar.getValue());
    auto elements = dyn_cast<DenseIntElementsAttr>(constant);
    return elements && llvm::any_of(elements, isWide);
  });
}

bool hasUnsoundFolder(Operation *op) {
  // A constant's folder is how passes read its value.
  if (op->hasTrait<OpTrait::ConstantLike>())
    return false;
  StringRef name = op->getName().getStringRef();
  // These apply identities of real numbers, such as log(exp z) = z, z + 0 = z and x * 0 = 0 (212781, 212751).
  // tosa.cast also truncates to i1 (150302), and quant.dcast undoes a quantization's rounding.
  static constexpr StringLiteral prefixes[] = {"complex.add", "complex.sub", "complex.mul", "complex.div",
                                               "complex.exp", "complex.log", "quant.dcast", "quant.qcast",
                                               "tosa."};
  if (llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); }))
    return true;
  // Its folder makes NaN of two zeros, where C gives 0 or pi.
  if (name == "math.atan2")
    return true;
  // They give a negative number a sign that this type has no bit for.
  if (name.starts_with("arith.") && op->getNumResults() && isa<Float8E8M0FNUType>(getElementTypeOrSelf(op->getResult(0))))
    return true;
  if (indexBits == 64)
    return false;
  if (llvm::is_contained({"math.ctlz", "math.cttz", "math.ctpop"}, name))
    return getElementTypeOrSelf(op->getResult(0)).isIndex();
  // These give the same low bits at any width.
  bool wraps = llvm::is_contained({"arith.addi", "arith.subi", "arith.muli", "arith.select"}, name);
  return (name.starts_with("arith.") || name.starts_with("math.")) && !wraps && hasWideIndexConstant(op);
}

// `results` holds what the stock folder would replace `op` with, after the first `before` entries.
LogicalResult vetFold(Operation *op, LogicalResult folded, FoldResults &results, size_t before) {
  if (!areOn || failed(folded) || results.size() == before || !hasUnsoundFolder(op))
    return folded;
  results.truncate(before);
  withheld.insert(("the folder of " + op->getName().getStringRef()).str());
  return failure();
}

AffineBinaryOpExpr ofKind(AffineExpr expression, AffineExprKind kind) {
  return expression.getKind() == kind ? cast<AffineBinaryOpExpr>(expression) : nullptr;
}

// MLIR takes `n + (n floordiv q * q - 1)` for `n - n floordiv q * q`, and makes it `n mod q` (181613).
// Returns the second term if it has that form.
AffineBinaryOpExpr mistakenForNegation(AffineExpr term) {
  AffineBinaryOpExpr sum = ofKind(term, AffineExprKind::Add);
  AffineBinaryOpExpr product = sum && sum.getRHS() == -1 ? ofKind(sum.getLHS(), AffineExprKind::Mul) : nullptr;
  return product && ofKind(product.getLHS(), AffineExprKind::FloorDiv) ? sum : nullptr;
}

// The sparsifier moves code out of loops after it has decided which tensors to overwrite in place (218091).
void runUnlessHoisting(function_ref<void()> run, const tracing::Action &action) {
  static bool inSparsifier = false;
  auto *execution = dyn_cast<PassExecutionAction>(&action);
  if (!execution)
    return run();
  StringRef pass = execution->getPass().getArgument();
  if (inSparsifier && pass == "loop-invariant-code-motion") {
    withheld.insert(pass.str());
    return;
  }
  llvm::SaveAndRestore nested(inSparsifier, inSparsifier || pass == "sparsification-and-bufferization");
  run();
}

} // namespace

LogicalResult guardedFold(Operation *op, FoldResults &results) {
  size_t before = results.size();
  return vetFold(op, stockFold(op, results), results, before);
}

LogicalResult guardedFoldWith(Operation *op, ArrayRef<Attribute> constants, FoldResults &results) {
  size_t before = results.size();
  return vetFold(op, stockFoldWith(op, constants, results), results, before);
}

AffineExpr guardedSum(const AffineExpr *left, AffineExpr right) {
  AffineBinaryOpExpr sum = areOn ? mistakenForNegation(right) : nullptr;
  if (!sum)
    return stockSum(left, right);
  withheld.insert("the rewriting of an affine sum into a modulo");
  AffineExpr partial = stockSum(left, sum.getLHS());
  return stockSum(&partial, sum.getRHS());
}

AffineExpr guardedDifference(const AffineExpr *left, AffineExpr right) { return guardedSum(left, -right); }

extern "C" void mlirplay_set_safeguards(MlirContext context, bool on, unsigned bitsOfIndex) {
  areOn = on;
  indexBits = bitsOfIndex;
  withheld.clear();
  unwrap(context)->registerActionHandler(on ? MLIRContext::HandlerTy(runUnlessHoisting) : nullptr);
}

extern "C" void mlirplay_take_withheld(MlirStringCallback visit, void *data) {
  for (const std::string &what : std::exchange(withheld, {}))
    visit(wrap(StringRef(what)), data);
}
