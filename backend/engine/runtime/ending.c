// What runs when a program ends: its `atexit` handlers, then its destructors.

#include "core.h"

typedef struct Handler {
  void (*run)(void);
  struct Handler *earlier;
} Handler;

static Handler *latest;

int __wrap_atexit(void (*run)(void)) {
  Handler *handler = mlirplay_scratch(sizeof *handler);
  *handler = (Handler){run, latest};
  latest = handler;
  return 0;
}

// Each leaves the list before it runs, since it may add another or call `exit`.
void mlirplay_run_handlers(void) {
  for (Handler *handler; (handler = latest);) {
    latest = handler->earlier;
    handler->run();
  }
}

[[noreturn]] void __wrap_exit(int status) {
  mlirplay_run_handlers();
  mlirplay_fault(FAULT_EXIT, (int64_t)status);
}

[[noreturn]] void __wrap_abort(void) { mlirplay_fault(FAULT_ABORT, 0); }
