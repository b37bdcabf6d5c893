// Looks at each call that the user's own caller makes of the source: records the first few, and in a checked run holds
// every descriptor against its type. The compiler's `llvm/shim.rs` makes the plans, and calls this.

#include <string.h>

#include "core.h"

// Each is followed by its sizes and then its strides, unless it is unranked.
typedef struct {
  int64_t slot, at, rank, element_bytes, is_identity, offset;
  int64_t sizes_then_strides[];
} Memref;

// It is followed by the memrefs among the arguments, and then those among the results.
typedef struct {
  int64_t function, index_bytes, arguments_bytes, results_bytes, argument_count, memref_count;
} Plan;

typedef struct {
  const Plan *plan;
  const Memref *type;
  const char *frame;
  // Where the ranked descriptor lies.
  uintptr_t start, end;
  uintptr_t allocated, aligned;
  int64_t rank, offset, sizes[MAX_RANK], strides[MAX_RANK];
} Descriptor;

// What clang fills a pointer with that is never set.
static const uintptr_t UNSET = sizeof(void *) == 8 ? (uintptr_t)0xaaaaaaaaaaaaaaaa : UINTPTR_MAX;

Word mlirplay_position;
static Word calls;

void mlirplay_send_position(void) {
  if (mlirplay_position)
    mlirplay_send(FRAME_POSITION, &mlirplay_position, sizeof mlirplay_position);
}

static const Memref *first_memref(const Plan *plan) { return (const Memref *)(plan + 1); }

static const Memref *next_memref(const Memref *type) {
  return (const Memref *)(type->sizes_then_strides + (type->rank == DYNAMIC ? 0 : 2 * type->rank));
}

static void read_fields(void *context) {
  Descriptor *it = context;
  Word index_bytes = it->plan->index_bytes;
  uintptr_t cursor = (uintptr_t)it->frame + it->type->at;
  it->rank = it->type->rank;
  if (it->rank == DYNAMIC) {
    it->rank = mlirplay_take_index(&cursor, index_bytes);
    cursor = (cursor + sizeof(void *) - 1) & -sizeof(void *);
    cursor = mlirplay_take_pointer(&cursor);
  }
  if ((Word)it->rank > MAX_RANK)
    return;
  it->start = cursor;
  it->allocated = mlirplay_take_pointer(&cursor);
  it->aligned = mlirplay_take_pointer(&cursor);
  it->offset = mlirplay_take_index(&cursor, index_bytes);
  for (int64_t at = 0; at < 2 * it->rank; at++)
    *(at < it->rank ? &it->sizes[at] : &it->strides[at - it->rank]) = mlirplay_take_index(&cursor, index_bytes);
  it->end = (cursor + sizeof(void *) - 1) & -sizeof(void *);
}

// False if an unranked one leads to no descriptor.
static bool read_descriptor(Descriptor *it, const Plan *plan, const Memref *type, const char *frame) {
  it->plan = plan;
  it->type = type;
  it->frame = frame;
  return mlirplay_try(read_fields, it) && (Word)it->rank <= MAX_RANK;
}

static void record(Word call, const Plan *plan, Part part, Word slot, const void *bytes, Word length) {
  static struct {
    Word head[5];
    char bytes[MAX_RECORDED_BYTES];
  } report;
  if (call >= MAX_RECORDED_CALLS || length > MAX_RECORDED_BYTES)
    return;
  memcpy(report.head, (Word[]){call, plan->function, part, slot, mlirplay_position}, sizeof report.head);
  memcpy(report.bytes, bytes, length);
  mlirplay_send(FRAME_RECORDED, &report, sizeof report.head + length);
}

[[noreturn]] static void refuse(const Descriptor *it, MisuseKind kind, Word dimension, int64_t got, int64_t wanted) {
  mlirplay_report_misuse((Misuse){kind, it->plan->function, it->type->slot, dimension, got, wanted, 0});
}

static bool is_empty(const Descriptor *it) {
  for (int64_t at = 0; at < it->rank; at++)
    if (it->sizes[at] == 0)
      return true;
  return false;
}

static void check_sizes(const Descriptor *it) {
  for (int64_t at = 0; at < it->rank; at++) {
    int64_t fixed = it->type->rank == DYNAMIC ? DYNAMIC : it->type->sizes_then_strides[at];
    if (fixed == DYNAMIC ? it->sizes[at] < 0 : it->sizes[at] != fixed)
      refuse(it, MISUSE_SIZE, at, it->sizes[at], fixed);
  }
}

static void check_layout(const Descriptor *it) {
  if (it->type->offset != DYNAMIC && it->offset != it->type->offset)
    refuse(it, MISUSE_OFFSET, 0, it->offset, it->type->offset);
  Word contiguous = 1;
  for (int64_t at = it->rank; at-- > 0; contiguous *= it->sizes[at]) {
    int64_t fixed = it->type->is_identity ? (int64_t)contiguous : it->type->sizes_then_strides[it->rank + at];
    // The stride of a single row leads nowhere.
    if (fixed != DYNAMIC && it->strides[at] != fixed && it->sizes[at] > 1)
      refuse(it, MISUSE_STRIDE, at, it->strides[at], fixed);
  }
}

static void check_data(const Descriptor *it) {
  Allocation *block = mlirplay_allocation_at(it->aligned);
  if (it->aligned == GLOBAL_MARKER || (block && block->is_result && !block->is_freed))
    refuse(it, MISUSE_PASSES_ALLOCATED, 0, 0, 0);
  if (mlirplay_is_freed((const char *)it->aligned + it->offset * it->type->element_bytes))
    refuse(it, MISUSE_PASSES_FREED, 0, 0, 0);
  block = mlirplay_allocation_at(it->allocated);
  if (!block || block->is_freed || it->aligned - block->address > block->size)
    return;
  Word last = it->offset;
  for (int64_t at = 0; at < it->rank; at++)
    last += it->strides[at] > 0 ? (Word)(it->sizes[at] - 1) * it->strides[at] : 0;
  int64_t covered = (last + 1) * it->type->element_bytes, room = block->address + block->size - it->aligned;
  if (covered > room)
    refuse(it, MISUSE_PAST_THE_BLOCK, 0, covered, room);
}

static void check_argument(const Descriptor *it) {
  bool is_static = it->type->rank != DYNAMIC, may_be_empty = !is_static;
  for (int64_t at = 0; is_static && at < it->rank; at++)
    may_be_empty |= it->type->sizes_then_strides[at] <= 0;
  if (it->aligned == UNSET || (!it->aligned && !(may_be_empty && is_empty(it))))
    refuse(it, MISUSE_NO_DATA, 0, 0, 0);
  check_sizes(it);
  if (is_empty(it))
    return;
  if (is_static)
    check_layout(it);
  check_data(it);
}

// Returns the number of the call.
Word mlirplay_enter(const Plan *plan, const char *arguments) {
  Word call = calls++;
  record(call, plan, PART_ARGUMENTS, 0, arguments, plan->arguments_bytes);
  const Memref *type = first_memref(plan);
  bool is_looked_at = mlirplay_fill || call < MAX_RECORDED_CALLS;
  for (int64_t at = 0; is_looked_at && at < plan->memref_count && type->slot < plan->argument_count; at++) {
    Descriptor it;
    bool is_readable = read_descriptor(&it, plan, type, arguments);
    if (is_readable && type->rank == DYNAMIC)
      record(call, plan, PART_RANKED, type->slot, (void *)it.start, it.end - it.start);
    if (mlirplay_fill)
      is_readable ? check_argument(&it) : refuse(&it, MISUSE_RANK, 0, it.rank, 0);
    type = next_memref(type);
  }
  return call;
}

// The earlier slot that has the same buffer, or else the result's own.
static Word sharing_slot(const Descriptor *result, const char *arguments) {
  const Plan *plan = result->plan;
  for (const Memref *type = first_memref(plan); type != result->type; type = next_memref(type)) {
    Descriptor other;
    bool is_readable = read_descriptor(&other, plan, type, type->slot < plan->argument_count ? arguments : result->frame);
    if (is_readable && other.allocated == result->allocated && (other.allocated || other.aligned == result->aligned))
      return type->slot;
  }
  return result->type->slot;
}

static void adopt_result(Descriptor *it, const char *arguments) {
  Allocation *block = mlirplay_allocation_behind(it->allocated);
  if (block) {
    block->is_result = true;
    it->allocated = block->address;
    memcpy((void *)it->start, &it->allocated, sizeof it->allocated);
  }
  Word slot = it->type->slot, shared = sharing_slot(it, arguments);
  Fate fate = it->allocated == GLOBAL_MARKER ? RESULT_GLOBAL : shared != slot ? RESULT_ALIAS : RESULT_FRESH;
  if (fate == RESULT_FRESH && !block && mlirplay_is_in_stack(it->aligned) && it->aligned < (uintptr_t)arguments)
    refuse(it, MISUSE_DEAD_STACK, 0, 0, 0);
  mlirplay_remember_result((Result){it->allocated, it->aligned, fate, it->plan->function, slot, shared, mlirplay_position});
}

// `position` is that of the call, which a callback may have changed since.
void mlirplay_leave(const Plan *plan, const char *arguments, char *results, Word call, Word position) {
  mlirplay_position = position;
  const Memref *type = first_memref(plan);
  bool is_looked_at = mlirplay_fill || call < MAX_RECORDED_CALLS;
  for (int64_t at = 0; is_looked_at && at < plan->memref_count; at++, type = next_memref(type)) {
    Descriptor it;
    if (type->slot < plan->argument_count || !read_descriptor(&it, plan, type, results))
      continue;
    if (mlirplay_fill)
      adopt_result(&it, arguments);
    if (type->rank == DYNAMIC)
      record(call, plan, PART_RANKED, type->slot, (void *)it.start, it.end - it.start);
  }
  record(call, plan, PART_RESULTS, 0, results, plan->results_bytes);
  if (mlirplay_fill)
    mlirplay_forget_safe_pointers();
}

// `got` is the register that holds a narrow result, and `meant` is what the caller is given instead.
void mlirplay_check_extension(const Plan *plan, int64_t got, int64_t meant, Word is_signed) {
  static bool is_reported;
  if (got == meant || is_reported)
    return;
  is_reported = true;
  Misuse misuse = {MISUSE_NOT_EXTENDED, plan->function, plan->argument_count, is_signed, got, meant, mlirplay_position};
  mlirplay_send(FRAME_MISUSE, &misuse, sizeof misuse);
}
