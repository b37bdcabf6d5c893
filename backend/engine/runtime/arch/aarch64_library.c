// MLIR's `libmlir_arm_runner_utils`, and the support routines that AAPCS64 specifies for SME.

#include <sys/prctl.h>

#include "guest.h"
#include "library.h"

static void set_length(int option, uint32_t bits) {
  if (bits < 128 || bits > 2048 || (bits & (bits - 1)) != 0)
    mlirplay_fail("a vector length must be a power of two from 128 to 2048 bits", 0, 0);
  if (prctl(option, bits / 8) < 0)
    mlirplay_fail("this machine cannot change its vector length", 0, 0);
}

static void set_vector_length(uint32_t bits) { set_length(PR_SVE_SET_VL, bits); }
static void set_streaming_length(uint32_t bits) { set_length(PR_SME_SET_VL, bits); }

EXPORT_BOTH(setArmVLBits, set_vector_length);
EXPORT_BOTH(setArmSVLBits, set_streaming_length);

// The routines may change no register but x14 to x17 and their results, which C cannot promise.
#define ROUTINE(name, instructions)                                                                          \
  __asm__(".arch armv9-a+sme\n.text\n.balign 4\n.weak " #name "\n.variant_pcs " #name "\n.type " #name       \
          ", %function\n" #name ":\n" instructions)

// Moves ZA's slices to or from the buffer that the block at x16 describes: its address, and then how many.
#define EACH_SLICE(instruction)                                                                              \
  "cbz x16, 2f\n ldrh w14, [x16, 8]\n ldr x16, [x16]\n cbz x16, 2f\n mov w15, 0\n"                           \
  "1: cmp w15, w14\n b.hs 2f\n" instruction " za[w15, 0], [x16]\n addsvl x16, x16, 1\n add w15, w15, 1\n b 1b\n 2:\n"

// A caller that has tiles leaves them in ZA, and a callee that needs ZA saves them first.
ROUTINE(__arm_tpidr2_save, "mrs x16, tpidr2_el0\n" EACH_SLICE("str") "ret");
ROUTINE(__arm_tpidr2_restore, "mov x16, x0\n" EACH_SLICE("ldr") "ret");
ROUTINE(__arm_za_disable, "mrs x16, tpidr2_el0\n" EACH_SLICE("str") "msr tpidr2_el0, xzr\n smstop za\n ret");
// The top bits say that the machine has SME, and TPIDR2_EL0.
ROUTINE(__arm_sme_state, "mrs x0, svcr\n orr x0, x0, 0xc000000000000000\n mrs x1, tpidr2_el0\n ret");
ROUTINE(__arm_get_current_vg, "cntd x0\n ret");

// The emulated machine has FEAT_SME_FA64, so libc's own functions work in streaming mode too.
ROUTINE(__arm_sc_memcpy, "b memcpy");
ROUTINE(__arm_sc_memmove, "b memmove");
ROUTINE(__arm_sc_memset, "b memset");
ROUTINE(__arm_sc_memchr, "b memchr");
