// What the runtime has to know about RISC-V.

#include <ucontext.h>

#include "core.h"

static const mcontext_t *machine(const ucontext_t *context) { return &context->uc_mcontext; }

uintptr_t mlirplay_stack_pointer(const void *context) { return machine(context)->__gregs[REG_SP]; }

void mlirplay_report_instruction(const void *context) {
  const uint16_t *parcels = (const uint16_t *)machine(context)->__gregs[REG_PC];
  bool is_compressed = (parcels[0] & 3) != 3;
  uint32_t instruction = is_compressed ? parcels[0] : parcels[0] | (uint32_t)parcels[1] << 16;
  // `unimp`, in both of its encodings, is what LLVM emits for a trap.
  bool is_trap = instruction == 0 || instruction == 0xc0001073;
  mlirplay_fault(is_trap ? FAULT_TRAP : FAULT_ILLEGAL_INSTRUCTION, instruction);
}
