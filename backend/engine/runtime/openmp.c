// The calls that LLVM makes of OpenMP's constructs, for a team of one thread. It gets every iteration, wins every
// `single`, needs no lock, and runs a task at once.

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

#include "library.h"

// Most calls start with a source location and the number of the thread.
#define CALLER [[maybe_unused]] const void *location, [[maybe_unused]] int32_t thread

// What is passed after those is of no use to one thread. Every native target lets a callee ignore it.
#define IGNORED(name) LIBRARY void name(void) {}
#define ALWAYS(name, answer) LIBRARY int32_t name(void) { return answer; }

// LLVM gathers what a region uses into one struct.
typedef void Region(int32_t *thread, int32_t *thread_in_team, void *captured);

LIBRARY void __kmpc_fork_call([[maybe_unused]] const void *location, int32_t count, Region *region, ...) {
  va_list rest;
  va_start(rest, region);
  void *captured = count > 0 ? va_arg(rest, void *) : NULL;
  va_end(rest);
  region(&(int32_t){0}, &(int32_t){0}, captured);
}

LIBRARY void __kmpc_fork_call_if(const void *location, int32_t count, Region *region,
                                 [[maybe_unused]] int32_t condition, void *captured) {
  __kmpc_fork_call(location, count, region, captured);
}

LIBRARY __attribute__((alias("__kmpc_fork_call"))) extern __typeof__(__kmpc_fork_call) __kmpc_fork_teams;

// The bounds of a dynamic loop, from its start until they are asked for. No other loop can start in between.
static uint64_t next_lower, next_upper;
static bool has_next;

// LLVM counts every loop upwards in steps of 1, and its upper bound is inclusive.
#define LOOPS(suffix, Count)                                                                                 \
  LIBRARY void __kmpc_for_static_init_##suffix(CALLER, [[maybe_unused]] int32_t schedule, int32_t *is_last,  \
                                               Count *lower, Count *upper, Count *stride) {                  \
    Count trips = *upper - *lower + 1;                                                                       \
    *is_last = trips != 0;                                                                                   \
    *stride = trips != 0 ? trips : 1;                                                                        \
  }                                                                                                          \
  LIBRARY void __kmpc_dist_for_static_init_##suffix(CALLER, int32_t schedule, int32_t *is_last, Count *lower, \
                                                    Count *upper, Count *upper_of_team, Count *stride) {     \
    *upper_of_team = *upper;                                                                                 \
    __kmpc_for_static_init_##suffix(location, thread, schedule, is_last, lower, upper, stride);              \
  }                                                                                                          \
  LIBRARY void __kmpc_dispatch_init_##suffix(CALLER, [[maybe_unused]] int32_t schedule, Count lower,         \
                                             Count upper) {                                                  \
    next_lower = lower, next_upper = upper, has_next = lower <= upper;                                       \
  }                                                                                                          \
  LIBRARY int32_t __kmpc_dispatch_next_##suffix(CALLER, int32_t *is_last, Count *lower, Count *upper,        \
                                                Count *stride) {                                             \
    if (!has_next) return 0;                                                                                 \
    *is_last = 1, *lower = (Count)next_lower, *upper = (Count)next_upper, *stride = 1, has_next = false;     \
    return 1;                                                                                                \
  }                                                                                                          \
  IGNORED(__kmpc_dispatch_fini_##suffix)

LOOPS(4u, uint32_t)
LOOPS(8u, uint64_t)

typedef struct Task {
  void *shared;
  int32_t (*run)(int32_t thread, struct Task *);
} Task;

LIBRARY Task *__kmpc_omp_task_alloc(CALLER, [[maybe_unused]] int32_t flags, size_t task_bytes,
                                    size_t shared_bytes, int32_t (*run)(int32_t, Task *)) {
  size_t start = (task_bytes + 15) / 16 * 16;
  Task *task = calloc(1, start + shared_bytes);
  *task = (Task){(char *)task + start, run};
  return task;
}

LIBRARY void __kmpc_omp_task_complete_if0(CALLER, Task *task) { free(task); }

// What a task depends on was made before it, and so has run.
LIBRARY int32_t __kmpc_omp_task(CALLER, Task *task) {
  task->run(0, task);
  free(task);
  return 0;
}

LIBRARY __attribute__((alias("__kmpc_omp_task"))) extern __typeof__(__kmpc_omp_task) __kmpc_omp_task_with_deps;

LIBRARY int32_t __kmpc_masked(CALLER, int32_t chosen_thread) { return chosen_thread == 0; }

LIBRARY void *__kmpc_threadprivate_cached(CALLER, void *original) { return original; }

LIBRARY double omp_get_wtime(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// For a reduction, 1 says to combine the values without atomics.
ALWAYS(__kmpc_reduce, 1)
ALWAYS(__kmpc_reduce_nowait, 1)
ALWAYS(__kmpc_master, 1)
ALWAYS(__kmpc_single, 1)
ALWAYS(omp_get_max_threads, 1)
ALWAYS(omp_get_num_procs, 1)
ALWAYS(omp_get_num_teams, 1)
ALWAYS(omp_get_num_threads, 1)

// Cancellation is off, as it is by default in OpenMP.
ALWAYS(__kmpc_cancel, 0)
ALWAYS(__kmpc_cancel_barrier, 0)
ALWAYS(__kmpc_cancellationpoint, 0)
ALWAYS(__kmpc_global_thread_num, 0)
ALWAYS(__kmpc_omp_taskwait, 0)
ALWAYS(__kmpc_omp_taskyield, 0)
ALWAYS(omp_get_team_num, 0)
ALWAYS(omp_get_thread_num, 0)
ALWAYS(omp_in_parallel, 0)

IGNORED(__kmpc_barrier)
IGNORED(__kmpc_copyprivate)
IGNORED(__kmpc_critical)
IGNORED(__kmpc_critical_with_hint)
IGNORED(__kmpc_dispatch_deinit)
IGNORED(__kmpc_doacross_fini)
IGNORED(__kmpc_doacross_init)
IGNORED(__kmpc_doacross_post)
IGNORED(__kmpc_doacross_wait)
IGNORED(__kmpc_end_critical)
IGNORED(__kmpc_end_masked)
IGNORED(__kmpc_end_master)
IGNORED(__kmpc_end_ordered)
IGNORED(__kmpc_end_reduce)
IGNORED(__kmpc_end_reduce_nowait)
IGNORED(__kmpc_end_serialized_parallel)
IGNORED(__kmpc_end_single)
IGNORED(__kmpc_end_taskgroup)
IGNORED(__kmpc_flush)
IGNORED(__kmpc_for_static_fini)
IGNORED(__kmpc_omp_task_begin_if0)
IGNORED(__kmpc_omp_wait_deps)
IGNORED(__kmpc_ordered)
IGNORED(__kmpc_push_num_teams)
IGNORED(__kmpc_push_num_teams_51)
IGNORED(__kmpc_push_num_threads)
IGNORED(__kmpc_push_proc_bind)
IGNORED(__kmpc_serialized_parallel)
IGNORED(__kmpc_taskgroup)
IGNORED(omp_set_num_threads)
