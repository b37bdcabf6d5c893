// What the runtime has to know about x86-64.

#include <ucontext.h>

#include "core.h"

static const mcontext_t *machine(const ucontext_t *context) { return &context->uc_mcontext; }

uintptr_t mlirplay_stack_pointer(const void *context) { return machine(context)->gregs[REG_RSP]; }

void mlirplay_report_instruction(const void *context) {
  const uint8_t *bytes = (const uint8_t *)machine(context)->gregs[REG_RIP];
  // `ud2` is what LLVM emits for a trap.
  mlirplay_fault(bytes[0] == 0x0f && bytes[1] == 0x0b ? FAULT_TRAP : FAULT_ILLEGAL_INSTRUCTION, 0);
}
