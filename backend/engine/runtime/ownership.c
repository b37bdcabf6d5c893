// Watches what a checked caller reads and frees. The compiler's `llvm/watch.rs` puts the calls into its code.

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

// Only the latest results can be named in a report.
enum { REMEMBERED = 256, SAFE_POINTERS = 32 };
// Fewer still have their bounds checked, since each new pointer is looked for among them.
enum { BOUNDED = 16 };
// The runtime's own frames take some of the stack.
enum { STACK_MARGIN = 1 << 20 };

static Result results[REMEMBERED];
static size_t result_count;

// A pointer that has been looked at since memory last changed hands, and the addresses that it may lead to.
typedef struct {
  uintptr_t base, start, length;
} Safe;

static Safe safe[SAFE_POINTERS];

void mlirplay_report_misuse(Misuse misuse) { mlirplay_conclude(FRAME_MISUSE, &misuse, sizeof misuse); }
void mlirplay_remember_result(Result result) { results[result_count++ % REMEMBERED] = result; }
void mlirplay_forget_safe_pointers(void) { memset(safe, 0, sizeof safe); }

bool mlirplay_is_in_stack(uintptr_t address) {
  return address < mlirplay_stack_top && mlirplay_stack_top - address < STACK_BYTES - STACK_MARGIN;
}

// The latest result of that fate which has the pointer in either field.
static const Result *result_with(uintptr_t pointer, Fate fate) {
  for (size_t back = 1; back <= REMEMBERED && back <= result_count; back++) {
    const Result *result = &results[(result_count - back) % REMEMBERED];
    if (result->fate == fate && (result->allocated == pointer || result->aligned == pointer))
      return result;
  }
  return NULL;
}

bool mlirplay_is_result(uintptr_t aligned) { return result_with(aligned, RESULT_FRESH) || result_with(aligned, RESULT_GLOBAL); }

// The live result that alone has this as its `aligned`.
static const Result *result_at(uintptr_t aligned) {
  for (size_t back = 1; back <= BOUNDED && back <= result_count; back++) {
    const Result *result = &results[(result_count - back) % REMEMBERED];
    if (result->aligned != aligned)
      continue;
    Allocation *block = result->fate == RESULT_FRESH ? mlirplay_allocation_at(result->allocated) : NULL;
    return block && block->is_result && !block->is_freed ? result : NULL;
  }
  return NULL;
}

static Allocation *block_around(uintptr_t pointer, bool is_freed) {
  for (Allocation *block = NULL; (block = mlirplay_next_allocation(block));)
    if (block->is_freed == is_freed && pointer - block->address < block->size && (!is_freed || mlirplay_is_freed((char *)block->address)))
      return block;
  return NULL;
}

// `freed` is the block, if the report is that it has been.
[[noreturn]] static void report(MisuseKind kind, const Result *result, const Allocation *freed) {
  Result about = result ? *result : (Result){.function = UINT64_MAX};
  Word earlier = freed ? (Word)freed->freed_at << 32 : about.position;
  mlirplay_report_misuse((Misuse){kind, about.function, about.slot, about.shared_slot, 0, 0, earlier});
}

[[noreturn]] static void report_freed(MisuseKind kind, const Allocation *block) {
  const Result *alias = block ? result_with(block->address, RESULT_ALIAS) : NULL;
  const Result *fresh = block ? result_with(block->address, RESULT_FRESH) : NULL;
  report(alias && kind == MISUSE_FREES_TWICE ? MISUSE_FREES_SHARED : kind, alias ? alias : fresh, block);
}

// The caller computes an element's address from `base`.
void mlirplay_watch_index(uintptr_t base) {
  if (base == GLOBAL_MARKER)
    report(MISUSE_READS_GLOBAL_ALLOCATED, result_with(base, RESULT_GLOBAL), NULL);
  Allocation *block = result_count ? mlirplay_allocation_at(base) : NULL;
  if (block && block->is_result && !block->is_freed)
    report(MISUSE_READS_ALLOCATED, result_with(base, RESULT_FRESH), NULL);
}

// It reads or writes at `address`, which it has computed from `base`.
void mlirplay_watch_access(uintptr_t base, uintptr_t address) {
  Safe *known = &safe[(base >> 4 ^ base >> 9) % SAFE_POINTERS];
  if (known->base == base && address - known->start < known->length)
    return;
  mlirplay_watch_index(base);
  if (mlirplay_is_freed((const char *)address))
    report_freed(MISUSE_USE_AFTER_FREE, block_around(address, true));
  mlirplay_note_read(address);
  const Result *result = result_at(base);
  *known = result ? (Safe){base, result->start, result->end - result->start} : (Safe){base, 0, UINTPTR_MAX};
  if (result && address - known->start >= known->length && result->end > result->start) {
    int64_t element = (intptr_t)(address - base) / (int64_t)result->element_bytes;
    mlirplay_report_misuse((Misuse){MISUSE_OUTSIDE_RESULT, result->function, result->slot, 0, element, 0, result->position});
  }
}

// Returns whether it has freed the block. Otherwise that may be one that libc or C++ has allocated.
static bool release(uintptr_t pointer, bool is_delete) {
  Allocation *block = mlirplay_allocation_at(pointer), *led = mlirplay_allocation_behind(pointer);
  if (led && led->is_result)
    report(MISUSE_FREES_ALIGNED, result_with(led->address, RESULT_FRESH), NULL);
  if ((block = led ? led : block) && !block->is_freed) {
    if (block->is_new && !is_delete && result_with(pointer, RESULT_ALIAS))
      report(MISUSE_FREES_BORROWED, result_with(pointer, RESULT_ALIAS), NULL);
#ifndef __wasm__
    // libstdc++ may have deleted the block that the log knows, and put a smaller one in its place.
    if (block->is_new && block->size > malloc_usable_size((void *)pointer))
      block->size = malloc_usable_size((void *)pointer);
#endif
    block->freed_at = mlirplay_position >> 32;
    mlirplay_forget_safe_pointers();
    __wrap_free((void *)block->address);
    return true;
  }
  const Result *result;
  if ((result = result_with(pointer, RESULT_GLOBAL)) || pointer == GLOBAL_MARKER)
    report(MISUSE_FREES_GLOBAL, result, NULL);
  if (mlirplay_is_freed((const char *)pointer))
    report_freed(MISUSE_FREES_TWICE, block_around(pointer, true));
  // Searching the whole log would slow every `delete`, of which C++ has many that are fine.
  result = result_with(pointer, RESULT_FRESH);
  block = result ? mlirplay_allocation_at(result->allocated) : is_delete ? NULL : block_around(pointer, false);
  if (block && !block->is_freed && block->is_result)
    report(MISUSE_FREES_ALIGNED, result_with(block->address, RESULT_FRESH), NULL);
  // Memory that the log lacks is C++'s own, and `delete` may well have it.
  if ((result = result_with(pointer, RESULT_ALIAS)) && (!is_delete || mlirplay_is_in_stack(pointer)))
    report(MISUSE_FREES_BORROWED, result, NULL);
  if (mlirplay_is_in_stack(pointer) || (block && !block->is_freed))
    report(MISUSE_FREES_UNALLOCATED, NULL, NULL);
  return false;
}

void mlirplay_watch_free(void *block) {
  if (block && !release((uintptr_t)block, false))
    __wrap_free(block);
}

// Returns what is left for `delete` to free.
void *mlirplay_watch_delete(void *block) { return block && release((uintptr_t)block, true) ? NULL : block; }

// These stand in for those of the libraries, so that the log has their blocks too.

void *mlirplay_watch_new(size_t size) {
  void *memory = __wrap_malloc(size);
  Allocation *block = mlirplay_allocation_at((uintptr_t)memory);
  if (block)
    block->is_new = true;
  return memory;
}

char *mlirplay_watch_strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  return memcpy(calloc(length + 1, 1), text, length);
}

char *mlirplay_watch_strdup(const char *text) { return mlirplay_watch_strndup(text, SIZE_MAX / 2); }
void *mlirplay_watch_memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
