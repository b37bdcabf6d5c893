// Reads a descriptor that crosses a caller's call, and holds it against its type.

#include "descriptor.h"

#include <string.h>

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

bool mlirplay_read_descriptor(Descriptor *it, const Plan *plan, const Memref *type, const char *frame) {
  it->plan = plan;
  it->type = type;
  it->frame = frame;
  return mlirplay_try(read_fields, it) && (Word)it->rank <= MAX_RANK;
}

typedef struct {
  const Descriptor *descriptor;
  bool is_blank;
} Look;

static void look_at_data(void *context) {
  Look *look = context;
  const Descriptor *it = look->descriptor;
  char bytes[64] = {0};
  Word length = (reach(it, true) - reach(it, false) + 1) * it->type->element_bytes;
  length = length < sizeof bytes ? length : sizeof bytes;
  mlirplay_copy(bytes, it->aligned + reach(it, false) * it->type->element_bytes, length);
  look->is_blank = length == 0 || memcmp(bytes, bytes + 1, length - 1) == 0;
}

bool mlirplay_is_blank(const Descriptor *it) {
  Look look = {it, false};
  return mlirplay_try(look_at_data, &look) && look.is_blank;
}

void mlirplay_refuse(const Descriptor *it, MisuseKind kind, Word dimension, int64_t got, int64_t wanted) {
  mlirplay_report_misuse((Misuse){kind, it->plan->function, it->type->slot, dimension, got, wanted, 0});
}

static void check_sizes(const Descriptor *it) {
  for (int64_t at = 0; at < it->rank; at++) {
    int64_t fixed = it->type->rank == DYNAMIC ? DYNAMIC : it->type->sizes_then_strides[at];
    if (fixed == DYNAMIC ? it->sizes[at] < 0 : it->sizes[at] != fixed)
      mlirplay_refuse(it, MISUSE_SIZE, at, it->sizes[at], fixed);
  }
}

static void check_layout(const Descriptor *it) {
  if (it->type->offset != DYNAMIC && it->offset != it->type->offset)
    mlirplay_refuse(it, MISUSE_OFFSET, 0, it->offset, it->type->offset);
  Word contiguous = 1;
  for (int64_t at = it->rank; at-- > 0; contiguous *= it->sizes[at]) {
    int64_t fixed = it->type->is_identity ? (int64_t)contiguous : it->type->sizes_then_strides[it->rank + at];
    // The stride of a single row leads nowhere.
    if (fixed != DYNAMIC && it->strides[at] != fixed && it->sizes[at] > 1)
      mlirplay_refuse(it, MISUSE_STRIDE, at, it->strides[at], fixed);
  }
}

static void check_data(const Descriptor *it) {
  Allocation *block = mlirplay_allocation_at(it->aligned);
  if (it->aligned == GLOBAL_MARKER || (block && block->is_result && !block->is_freed))
    mlirplay_refuse(it, MISUSE_PASSES_ALLOCATED, 0, 0, 0);
  if (mlirplay_is_freed((const char *)it->aligned + it->offset * it->type->element_bytes))
    mlirplay_refuse(it, MISUSE_PASSES_FREED, 0, 0, 0);
  mlirplay_note_read(it->aligned);
  block = mlirplay_allocation_at(it->allocated);
  if (!block || block->is_freed || it->aligned - block->address > block->size)
    return;
  int64_t covered = (reach(it, true) + 1) * it->type->element_bytes, held = block->address + block->size - it->aligned;
  if (covered > held)
    mlirplay_refuse(it, MISUSE_PAST_THE_BLOCK, 0, covered, held);
}

void mlirplay_check_descriptor(const Descriptor *it) {
  check_sizes(it);
  if (is_empty(it))
    return;
  if (it->type->rank != DYNAMIC)
    check_layout(it);
  check_data(it);
}
