// MLIR's async runtime on one thread: tasks wait in a queue, and whoever awaits something runs them.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "guest.h"
#include "library.h"

typedef void Resume(void *coroutine);
typedef struct Awaitable Awaitable;

// A coroutine to resume or, without `resume`, a group that waits for a token.
typedef struct Task {
  struct Task *next;
  Resume *resume;
  void *subject;
} Task;

typedef struct {
  Task *first, *last;
} Queue;

// A token, a value or a group.
struct Awaitable {
  int64_t references;
  // It is ready once this many more things have finished.
  int64_t pending;
  int64_t members;
  bool failed;
  Queue waiting;
  _Alignas(64) char storage[];
};

static Queue runnable;

static void push(Queue *queue, Task *task) {
  task->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = task;
  queue->last = task;
}

static Task *pop(Queue *queue) {
  Task *task = queue->first;
  if (task)
    queue->first = task->next;
  return task;
}

static void enqueue(Queue *queue, Resume *resume, void *subject) {
  Task *task = malloc(sizeof *task);
  *task = (Task){.resume = resume, .subject = subject};
  push(queue, task);
}

static bool run_one_task(void) {
  Task *task = pop(&runnable);
  if (!task)
    return false;
  Task taken = *task;
  free(task);
  taken.resume(taken.subject);
  return true;
}

void mlirplay_drain_tasks(void) {
  while (run_one_task()) {
  }
}

static Awaitable *create(int64_t references, int64_t pending, int64_t storage_size) {
  size_t alignment = _Alignof(Awaitable);
  size_t size = sizeof(Awaitable) + ((size_t)storage_size + alignment - 1) / alignment * alignment;
  Awaitable *created = aligned_alloc(alignment, size);
  *created = (Awaitable){.references = references, .pending = pending};
  return created;
}

static void add_references(Awaitable *awaitable, int64_t count) { awaitable->references += count; }

static void drop_references(Awaitable *awaitable, int64_t count) {
  awaitable->references -= count;
  if (awaitable->references == 0)
    free(awaitable);
}

// Notes that one pending thing has finished, and gives up the reference that was held for it.
static void finish_one(Awaitable *awaitable, bool failed) {
  awaitable->failed |= failed;
  awaitable->pending--;
  for (Task *task; awaitable->pending == 0 && (task = pop(&awaitable->waiting));) {
    if (task->resume) {
      push(&runnable, task);
    } else {
      finish_one(task->subject, awaitable->failed);
      free(task);
    }
  }
  drop_references(awaitable, 1);
}

// A token or a value starts with one reference for its creator and one for whoever completes it.
static Awaitable *create_token(void) { return create(2, 1, 0); }
static Awaitable *create_value(int64_t size) { return create(2, 1, size); }
static Awaitable *create_group(int64_t size) { return create(1, size, 0); }
static void succeed(Awaitable *awaitable) { finish_one(awaitable, false); }
static void fail(Awaitable *awaitable) { finish_one(awaitable, true); }
static bool has_failed(const Awaitable *awaitable) { return awaitable->failed; }
static void *storage_of(Awaitable *value) { return value->storage; }

static int64_t add_to_group(Awaitable *token, Awaitable *group) {
  int64_t rank = group->members++;
  add_references(group, 1);
  if (token->pending > 0)
    enqueue(&token->waiting, NULL, group);
  else
    finish_one(group, token->failed);
  return rank;
}

static void await(const Awaitable *awaitable) {
  while (awaitable->pending > 0)
    if (!run_one_task())
      mlirplay_fail("deadlock: the program awaits an async token, value or group that no task will complete", 0, 0);
}

static void execute(void *coroutine, Resume *resume) { enqueue(&runnable, resume, coroutine); }

static void execute_after(Awaitable *awaitable, void *coroutine, Resume *resume) {
  enqueue(awaitable->pending > 0 ? &awaitable->waiting : &runnable, resume, coroutine);
}

static Index thread_count(void) { return 1; }
static void print_thread(void) { puts("Current thread id: 1"); }

EXPORT_BOTH(mlirAsyncRuntimeAddRef, add_references);
EXPORT_BOTH(mlirAsyncRuntimeDropRef, drop_references);
EXPORT_BOTH(mlirAsyncRuntimeCreateToken, create_token);
EXPORT_BOTH(mlirAsyncRuntimeCreateValue, create_value);
EXPORT_BOTH(mlirAsyncRuntimeCreateGroup, create_group);
EXPORT_BOTH(mlirAsyncRuntimeAddTokenToGroup, add_to_group);
EXPORT_BOTH(mlirAsyncRuntimeEmplaceToken, succeed);
EXPORT_BOTH(mlirAsyncRuntimeEmplaceValue, succeed);
EXPORT_BOTH(mlirAsyncRuntimeSetTokenError, fail);
EXPORT_BOTH(mlirAsyncRuntimeSetValueError, fail);
EXPORT_BOTH(mlirAsyncRuntimeIsTokenError, has_failed);
EXPORT_BOTH(mlirAsyncRuntimeIsValueError, has_failed);
EXPORT_BOTH(mlirAsyncRuntimeIsGroupError, has_failed);
EXPORT_BOTH(mlirAsyncRuntimeAwaitToken, await);
EXPORT_BOTH(mlirAsyncRuntimeAwaitValue, await);
EXPORT_BOTH(mlirAsyncRuntimeAwaitAllInGroup, await);
EXPORT_BOTH(mlirAsyncRuntimeGetValueStorage, storage_of);
EXPORT_BOTH(mlirAsyncRuntimeExecute, execute);
EXPORT_BOTH(mlirAsyncRuntimeAwaitTokenAndExecute, execute_after);
EXPORT_BOTH(mlirAsyncRuntimeAwaitValueAndExecute, execute_after);
EXPORT_BOTH(mlirAsyncRuntimeAwaitAllInGroupAndExecute, execute_after);
// The misspelling is upstream's.
EXPORT_BOTH(mlirAsyncRuntimGetNumWorkerThreads, thread_count);
EXPORT_BOTH(mlirAsyncRuntimePrintCurrentThreadId, print_thread);
