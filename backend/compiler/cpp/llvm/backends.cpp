// Registers LLVM's code generator for each target. The build defines EACH_BACKEND from the targets' descriptions, so
// that no other backend is linked in.

#include "llvm-c/Target.h"

#define BACKEND(name)                                                                                        \
  LLVMInitialize##name##TargetInfo();                                                                        \
  LLVMInitialize##name##Target();                                                                            \
  LLVMInitialize##name##TargetMC();                                                                          \
  LLVMInitialize##name##AsmPrinter();                                                                        \
  LLVMInitialize##name##AsmParser();

extern "C" void mlirplay_initialize_backends() { EACH_BACKEND }
