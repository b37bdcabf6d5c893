// Looks at each call that the user's own caller makes of the source: records the first few, and in a checked run holds
// every argument against its type, and takes note of every result. The compiler's `llvm/shim.rs` calls this.

#include <string.h>

#include "descriptor.h"

// What clang fills a pointer with that is never set.
static const uintptr_t UNSET = sizeof(void *) == 8 ? (uintptr_t)0xaaaaaaaaaaaaaaaa : UINTPTR_MAX;

Word mlirplay_position;
static Word calls;

// What the room for the result held as the latest call began.
static struct {
  Word call;
  // A descriptor of the caller's own memory, with something in it or not.
  bool is_prepared, is_blank;
  bool is_last_argument_blank;
} room;

void mlirplay_send_position(void) {
  if (mlirplay_position)
    mlirplay_send(FRAME_POSITION, &mlirplay_position, sizeof mlirplay_position);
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

static bool is_plausible(const Descriptor *it) {
  for (int64_t at = 0; at < it->rank; at++)
    if (it->sizes[at] <= 0 || it->sizes[at] > INT32_MAX)
      return false;
  return it->aligned && it->aligned != UNSET && !mlirplay_is_freed((const char *)it->aligned);
}

static void look_at_room(const Plan *plan, const char *results, Word call) {
  room = (typeof(room)){.call = call};
  const Memref *type = first_memref(plan);
  int64_t at = 0;
  for (; at < plan->memref_count && type->slot < plan->argument_count; at++)
    type = next_memref(type);
  Descriptor it;
  room.is_prepared = plan->has_room && at < plan->memref_count && mlirplay_read_descriptor(&it, plan, type, results) &&
                     is_plausible(&it) && !mlirplay_is_result(it.aligned);
  room.is_blank = room.is_prepared && mlirplay_is_blank(&it);
}

static Misuse result_is_last(const Plan *plan) {
  return (Misuse){MISUSE_RESULT_IS_LAST, plan->function, plan->argument_count - 1, .earlier = mlirplay_position};
}

static void check_argument(const Descriptor *it) {
  bool is_static = it->type->rank != DYNAMIC, may_be_empty = !is_static;
  for (int64_t at = 0; is_static && at < it->rank; at++)
    may_be_empty |= it->type->sizes_then_strides[at] <= 0;
  bool may_be_room = room.is_prepared && it->plan->may_be_reversed && it->type->slot == it->plan->argument_count - 1;
  if (it->aligned == UNSET || (!it->aligned && !(may_be_empty && is_empty(it)))) {
    if (may_be_room && it->allocated == it->aligned)
      mlirplay_report_misuse(result_is_last(it->plan));
    mlirplay_refuse(it, MISUSE_NO_DATA, 0, 0, 0);
  }
  mlirplay_check_descriptor(it);
  room.is_last_argument_blank = may_be_room && !is_empty(it) && mlirplay_is_blank(it);
}

// Returns the number of the call.
Word mlirplay_enter(const Plan *plan, const char *arguments, const char *results) {
  Word call = calls++;
  record(call, plan, PART_ARGUMENTS, 0, arguments, plan->arguments_bytes);
  if (mlirplay_fill && !results)
    mlirplay_report_misuse((Misuse){MISUSE_NO_ROOM, plan->function, .slot = plan->argument_count});
  if (mlirplay_fill)
    look_at_room(plan, results, call);
  const Memref *type = first_memref(plan);
  bool is_looked_at = mlirplay_fill || call < MAX_RECORDED_CALLS;
  for (int64_t at = 0; is_looked_at && at < plan->memref_count && type->slot < plan->argument_count; at++) {
    Descriptor it;
    bool is_readable = mlirplay_read_descriptor(&it, plan, type, arguments);
    if (is_readable && type->rank == DYNAMIC)
      record(call, plan, PART_RANKED, type->slot, (void *)it.start, it.end - it.start);
    if (mlirplay_fill)
      is_readable ? check_argument(&it) : mlirplay_refuse(&it, MISUSE_RANK, 0, it.rank, 0);
    type = next_memref(type);
  }
  return call;
}

// The earlier slot that has the same buffer, or else the result's own.
static Word sharing_slot(const Descriptor *result, const char *arguments) {
  const Plan *plan = result->plan;
  for (const Memref *type = first_memref(plan); type != result->type; type = next_memref(type)) {
    Descriptor other;
    bool is_readable = mlirplay_read_descriptor(&other, plan, type, type->slot < plan->argument_count ? arguments : result->frame);
    if (is_readable && other.allocated == result->allocated && (other.allocated || other.aligned == result->aligned))
      return type->slot;
  }
  return result->type->slot;
}

static void adopt_result(Descriptor *it, const char *arguments, Word call) {
  Allocation *block = mlirplay_allocation_behind(it->allocated);
  if (block) {
    block->is_result = true;
    it->allocated = block->address;
    memcpy((void *)it->start, &it->allocated, sizeof it->allocated);
  }
  Word slot = it->type->slot, shared = sharing_slot(it, arguments);
  Fate fate = it->allocated == GLOBAL_MARKER ? RESULT_GLOBAL : shared != slot ? RESULT_ALIAS : RESULT_FRESH;
  if (fate == RESULT_FRESH && !block && mlirplay_is_in_stack(it->aligned) && it->aligned < (uintptr_t)arguments)
    mlirplay_refuse(it, MISUSE_DEAD_STACK, 0, 0, 0);
  Word bytes = it->type->element_bytes;
  Result result = {it->allocated, it->aligned, fate, it->plan->function, slot, shared, mlirplay_position,
                   it->aligned + reach(it, false) * bytes, it->aligned + (reach(it, true) + 1) * bytes, bytes};
  if (is_empty(it))
    result.start = result.end = it->aligned;
  mlirplay_remember_result(result);
  if (!block || it->plan->argument_count + 1 != it->plan->slot_count || is_empty(it))
    return;
  Misuse unread = {MISUSE_NEVER_READ, it->plan->function, slot, .earlier = mlirplay_position};
  if (room.is_last_argument_blank && !room.is_blank)
    unread = result_is_last(it->plan);
  mlirplay_await_read(&result, room.is_prepared && room.call == call ? &unread : NULL);
}

// `position` is that of the call, which a callback may have changed since.
void mlirplay_leave(const Plan *plan, const char *arguments, char *results, Word call, Word position) {
  mlirplay_position = position;
  const Memref *type = first_memref(plan);
  bool is_looked_at = mlirplay_fill || call < MAX_RECORDED_CALLS;
  for (int64_t at = 0; is_looked_at && at < plan->memref_count; at++, type = next_memref(type)) {
    Descriptor it;
    if (type->slot < plan->argument_count || !mlirplay_read_descriptor(&it, plan, type, results))
      continue;
    if (mlirplay_fill)
      adopt_result(&it, arguments, call);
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
