// The plan of a function that a caller calls, and the descriptors that cross such a call. The compiler's `llvm/shim.rs`
// makes the plans.

#pragma once

#include "core.h"

// Each is followed by its sizes and then its strides, unless it is unranked.
typedef struct {
  int64_t slot, at, rank, element_bytes, is_identity, offset;
  int64_t sizes_then_strides[];
} Memref;

// It is followed by the memrefs among the arguments, and then those among the results.
typedef struct {
  int64_t function, index_bytes, arguments_bytes, results_bytes, argument_count, slot_count, memref_count;
  // Whether the results are stored through a pointer, and whether the caller's types would also fit with that last.
  int64_t has_room, may_be_reversed;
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

static inline const Memref *first_memref(const Plan *plan) { return (const Memref *)(plan + 1); }

static inline const Memref *next_memref(const Memref *type) {
  return (const Memref *)(type->sizes_then_strides + (type->rank == DYNAMIC ? 0 : 2 * type->rank));
}

static inline bool is_empty(const Descriptor *it) {
  for (int64_t at = 0; at < it->rank; at++)
    if (it->sizes[at] == 0)
      return true;
  return false;
}

// The elements from `aligned` to the lowest one, or else to the highest.
static inline int64_t reach(const Descriptor *it, bool is_upwards) {
  Word element = it->offset;
  for (int64_t at = 0; at < it->rank; at++)
    element += (it->strides[at] > 0) == is_upwards ? (Word)(it->sizes[at] - 1) * it->strides[at] : 0;
  return element;
}

// False if an unranked one leads to no descriptor.
bool mlirplay_read_descriptor(Descriptor *it, const Plan *plan, const Memref *type, const char *frame);
// Whether its first bytes are all alike, as those of a buffer that is cleared or never set.
bool mlirplay_is_blank(const Descriptor *it);
// Ends the run unless an argument's descriptor suits its type, and the block that it points into.
void mlirplay_check_descriptor(const Descriptor *it);
[[noreturn]] void mlirplay_refuse(const Descriptor *it, MisuseKind kind, Word dimension, int64_t got, int64_t wanted);
