// Changes to functions, and a question about constants, that the C API lacks.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

// The function must have a body.
extern "C" void mlirplay_append_argument(MlirOperation op, MlirType type) {
  auto function = cast<FunctionOpInterface>(unwrap(op));
  (void)function.insertArgument(function.getNumArguments(), unwrap(type), {}, function.getLoc());
}

// The name of the resource that the attribute stands for, if the text has no blob of that name. Else it is empty.
extern "C" MlirStringRef mlirplay_missing_resource(MlirAttribute attribute) {
  auto resource = dyn_cast<DenseResourceElementsAttr>(unwrap(attribute));
  if (!resource || resource.getRawHandle().getBlob())
    return wrap(StringRef());
  return wrap(resource.getRawHandle().getKey());
}

// Nothing may use the argument. False if the function's type cannot do without it.
extern "C" bool mlirplay_erase_argument(MlirOperation op, unsigned position) {
  return succeeded(cast<FunctionOpInterface>(unwrap(op)).eraseArgument(position));
}

// Only the function's type changes.
extern "C" bool mlirplay_erase_result(MlirOperation op, unsigned position) {
  return succeeded(cast<FunctionOpInterface>(unwrap(op)).eraseResult(position));
}
