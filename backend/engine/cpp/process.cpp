// LLVM's state that belongs to the whole process.

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

// LLVM buffers its standard output apart from libc's.
extern "C" void mlirplay_flush_llvm_output() { llvm::outs().flush(); }

extern "C" void mlirplay_on_failed_allocation(llvm::fatal_error_handler_t handler) {
  llvm::install_bad_alloc_error_handler(handler);
}
