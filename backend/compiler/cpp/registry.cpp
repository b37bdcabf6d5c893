// What MLIR knows about its ops and passes, and its C API does not tell.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

// These have no header. `mlir-opt` has them, so people paste them.
namespace mlir::test {
void registerTestArithEmulateWideIntPass();
void registerTestCfAssertPass();
void registerTestEmulateNarrowTypePass();
void registerTestLinalgDecomposeOps();
void registerTestLinalgElementwiseFusion();
void registerTestLinalgTransforms();
void registerTestLoopUnrollingPass();
void registerTestLowerToArmSME();
void registerTestLowerToLLVM();
void registerTestMathAlgebraicSimplificationPass();
void registerTestMathPolynomialApproximationPass();
void registerTestTensorTransforms();
void registerTestTransformDialectEraseSchedulePass();
void registerTestVectorLowerings();
} // namespace mlir::test

namespace {

struct Scheduling : Pass {
  // The member is protected, but a pointer to it may be formed here.
  static bool allows(const Pass &pass, RegisteredOperationName op) {
    bool (Pass::*canScheduleOn)(RegisteredOperationName) const = &Scheduling::canScheduleOn;
    return (pass.*canScheduleOn)(op);
  }
};

} // namespace

extern "C" void mlirplay_register_test_passes() {
  test::registerTestArithEmulateWideIntPass();
  test::registerTestCfAssertPass();
  test::registerTestEmulateNarrowTypePass();
  test::registerTestLinalgDecomposeOps();
  test::registerTestLinalgElementwiseFusion();
  test::registerTestLinalgTransforms();
  test::registerTestLoopUnrollingPass();
  test::registerTestLowerToArmSME();
  test::registerTestLowerToLLVM();
  test::registerTestMathAlgebraicSimplificationPass();
  test::registerTestMathPolynomialApproximationPass();
  test::registerTestTensorTransforms();
  test::registerTestTransformDialectEraseSchedulePass();
  test::registerTestVectorLowerings();
}

extern "C" void mlirplay_each_op_name(MlirContext context, MlirStringCallback visit, void *data) {
  for (RegisteredOperationName name : unwrap(context)->getRegisteredOperations())
    visit(wrap(name.getStringRef()), data);
}

// The registry can be listed only through the command-line flags that it creates.
extern "C" void mlirplay_each_pass_name(MlirStringCallback visit, void *data) {
  static auto *flags = new PassPipelineCLParser("", "");
  (void)flags;
  for (auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (PassInfo::lookup(name) || PassPipelineInfo::lookup(name))
      visit(wrap(name), data);
}

extern "C" bool mlirplay_is_pass(MlirStringRef name) { return PassInfo::lookup(unwrap(name)); }

extern "C" bool mlirplay_is_pipeline(MlirStringRef name) { return PassPipelineInfo::lookup(unwrap(name)); }

// Whether the pass, which must exist, can run on an op of that name.
extern "C" bool mlirplay_pass_runs_on(MlirContext context, MlirStringRef pass, MlirStringRef op) {
  OpPassManager manager;
  auto name = RegisteredOperationName::lookup(unwrap(op), unwrap(context));
  auto ignore = [](const Twine &) { return failure(); };
  return name && succeeded(PassInfo::lookup(unwrap(pass))->addToPipeline(manager, "", ignore)) &&
         Scheduling::allows(*manager.begin(), *name);
}

// Writes the passes that a named pipeline, which must exist, stands for, or else what is wrong with its options. Some
// pipelines count on having their passes nested for them, which only a flag of `mlir-opt` gets.
extern "C" bool mlirplay_expand_pipeline(MlirStringRef name, MlirStringRef options, MlirStringCallback write, void *data) {
  OpPassManager manager("builtin.module", OpPassManager::Nesting::Implicit);
  detail::CallbackOstream stream(write, data);
  auto complain = [&](const Twine &message) {
    stream << message;
    return failure();
  };
  if (failed(PassPipelineInfo::lookup(unwrap(name))->addToPipeline(manager, unwrap(options), complain)))
    return false;
  manager.printAsTextualPipeline(stream);
  return true;
}
