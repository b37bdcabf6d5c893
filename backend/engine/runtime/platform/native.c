// Output and crashes on Linux, whether the machine is real or emulated.

#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core.h"

// How far below the stack pointer a function may store.
enum { RED_ZONE = 4096 };

static uintptr_t stack_top;
static sigjmp_buf *recovery;

void mlirplay_flush(void) {
  fflush_unlocked(stdout);
  fflush_unlocked(stderr);
}

// The server asks for this when time is up, to get the last unfinished line. Ending by the same signal
// lets the server tell a worker that somebody else stopped from a program that exited.
static void on_stop(int signal) {
  mlirplay_flush();
  pthread_kill(pthread_self(), signal);
  _exit(1);
}

// The server takes a death by one of these signals for a kill from outside, so here the program owns up.
int raise(int signal) {
  struct sigaction action;
  bool is_a_stop =
      signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT;
  if (is_a_stop && sigaction(signal, NULL, &action) == 0 &&
      (action.sa_handler == SIG_DFL || action.sa_handler == on_stop)) {
    char message[64];
    snprintf(message, sizeof message, "the program ended itself by raising SIG%s", sigabbrev_np(signal));
    mlirplay_fail(message, 0, 0);
  }
  int error = pthread_kill(pthread_self(), signal);
  if (error)
    errno = error;
  return error ? -1 : 0;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  if (recovery)
    siglongjmp(*recovery, 1);
  uintptr_t address = (uintptr_t)info->si_addr;
  switch (signal) {
  case SIGILL:
    mlirplay_report_instruction(context);
  case SIGFPE:
    mlirplay_fault(FAULT_DIVISION, 0);
  case SIGTRAP:
    mlirplay_fault(FAULT_TRAP, 0);
  case SIGABRT:
    mlirplay_fault(FAULT_ABORT, 0);
  default:
    // The kernel names no address for a misaligned vector, or a pointer outside the address space.
    if (info->si_code == SI_KERNEL)
      mlirplay_fault(FAULT_BAD_ADDRESS, UINT64_MAX);
    bool in_stack = address < stack_top && address + RED_ZONE >= mlirplay_stack_pointer(context);
    mlirplay_fault(in_stack ? FAULT_STACK_OVERFLOW : FAULT_BAD_ADDRESS, address);
  }
}

// For a wasm32 program, whose output goes through this libc but whose faults are wasmtime's to handle.
void mlirplay_prepare_output(void) {
  static char buffer[1 << 14];
  setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
  struct sigaction once = {.sa_handler = on_stop, .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
  sigaction(SIGTERM, &once, NULL);
}

void mlirplay_prepare(void) {
  static char handler_stack[1 << 16];
  // A failed `assert` starts with this name.
  program_invocation_short_name = "program";
  stack_top = (uintptr_t)__builtin_frame_address(0);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
  for (size_t at = 0; at < sizeof faults / sizeof *faults; at++)
    sigaction(faults[at], &action, NULL);
  mlirplay_prepare_output();
}

void mlirplay_mute(bool muted) {
  static int saved[3];
  mlirplay_flush();
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
    if (muted)
      saved[stream] = dup(stream);
    // Standard input is /dev/null, opened for writing too.
    dup2(muted ? STDIN_FILENO : saved[stream], stream);
  }
}

bool mlirplay_try(void (*action)(void *context), void *context) {
  sigjmp_buf here;
  volatile bool completed = false;
  if (!sigsetjmp(here, false)) {
    recovery = &here;
    action(context);
    completed = true;
  }
  recovery = NULL;
  return completed;
}

void mlirplay_copy(void *to, uintptr_t from, size_t length) { memcpy(to, (const void *)from, length); }
