// What runs when a program ends: its `atexit` handlers, then its destructors.

#include "core.h"

typedef struct Handler {
  // One of the two.
  void (*run)(void), (*destroy)(void *object);
  void *object;
  struct Handler *earlier;
} Handler;

static Handler *latest;

static int add(Handler added) {
  added.earlier = latest;
  latest = mlirplay_scratch(sizeof *latest);
  *latest = added;
  return 0;
}

int __wrap_atexit(void (*run)(void)) { return add((Handler){.run = run}); }

// Stands in for `__cxa_atexit`, with which C++ has its static objects destroyed.
int mlirplay_destroy_at_exit(void (*destroy)(void *), void *object, void *) {
  return add((Handler){.destroy = destroy, .object = object});
}

// Each leaves the list before it runs, since it may add another or call `exit`.
void mlirplay_run_handlers(void) {
  for (Handler *handler; (handler = latest);) {
    latest = handler->earlier;
    handler->run ? handler->run() : handler->destroy(handler->object);
  }
}

[[noreturn]] void __wrap_exit(int status) {
  mlirplay_run_handlers();
  if (status == 0)
    mlirplay_report_unread();
  mlirplay_fault(FAULT_EXIT, (int64_t)status);
}

[[noreturn]] void __wrap_abort(void) { mlirplay_fault(FAULT_ABORT, 0); }

// What a caller's `main` is given as its arguments.
char *mlirplay_argv[] = {(char[]){"caller"}, NULL};

void mlirplay_main_returned(int status) {
  mlirplay_position = 0;
  if (status != 0)
    __wrap_exit(status);
}
