// What the runtime has to know about AArch64.

#include <ucontext.h>

#include "core.h"

static const mcontext_t *machine(const ucontext_t *context) { return &context->uc_mcontext; }

uintptr_t mlirplay_stack_pointer(const void *context) { return machine(context)->sp; }

// LLVM's trap is `brk`, which raises SIGTRAP and never gets here.
void mlirplay_report_instruction(const void *context) {
  mlirplay_fault(FAULT_ILLEGAL_INSTRUCTION, *(const uint32_t *)machine(context)->pc);
}
