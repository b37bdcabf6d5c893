// What the guest's library functions share: how they are exported, and MLIR's memref descriptors.

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BIT_CAST(Type, value)                                                                                \
  ({                                                                                                         \
    __auto_type from = (value);                                                                              \
    Type to;                                                                                                 \
    memcpy(&to, &from, sizeof to);                                                                           \
    to;                                                                                                      \
  })

// Weak, so that a program may define a function of the same name.
#define LIBRARY __attribute__((weak, visibility("default")))

// Exports a function that takes no memref under its plain name and its C wrapper's.
#define EXPORT_BOTH(name, function)                                                                          \
  LIBRARY __attribute__((alias(#function))) extern __typeof__(function) name;                                \
  LIBRARY __attribute__((alias(#function))) extern __typeof__(function) _mlir_ciface_##name

// MLIR's `index`, which is as wide as a pointer on every target.
typedef intptr_t Index;

typedef struct {
  void *allocated;
  char *aligned;
  Index offset;
  Index sizes_then_strides[];
} Ranked;

typedef struct {
  Index rank;
  const Ranked *descriptor;
} Unranked;

// A memref of any rank, however it was passed.
typedef struct {
  char *aligned;
  Index rank;
  Index offset;
  const Index *sizes;
  const Index *strides;
} View;

static inline View view_of(Index rank, const Ranked *memref) {
  const Index *sizes = memref->sizes_then_strides;
  return (View){memref->aligned, rank, memref->offset, sizes, sizes + rank};
}

// The slice at `position` of the first dimension.
static inline View slice_of(View view, Index position) {
  Index offset = view.offset + position * view.strides[0];
  return (View){view.aligned, view.rank - 1, offset, view.sizes + 1, view.strides + 1};
}

static inline char *first_element(View view, size_t element_size) {
  return view.aligned + view.offset * (Index)element_size;
}

// The parameters that a plain symbol takes for a memref of rank 0 to 4, and the `View` of them.
#define FLAT_0 [[maybe_unused]] void *allocated, char *aligned, Index offset
#define FLAT_1 FLAT_0, Index n0, Index n1
#define FLAT_2 FLAT_1, Index n2, Index n3
#define FLAT_3 FLAT_2, Index n4, Index n5
#define FLAT_4 FLAT_3, Index n6, Index n7
#define VIEW_0 ((View){aligned, 0, offset, NULL, NULL})
#define VIEW_1 ((View){aligned, 1, offset, &n0, &n1})
#define VIEW_2 ((View){aligned, 2, offset, (Index[]){n0, n1}, (Index[]){n2, n3}})
#define VIEW_3 ((View){aligned, 3, offset, (Index[]){n0, n1, n2}, (Index[]){n3, n4, n5}})
#define VIEW_4 ((View){aligned, 4, offset, (Index[]){n0, n1, n2, n3}, (Index[]){n4, n5, n6, n7}})

// A plain conversion would lose the sign of a NaN on RISC-V.
double mlirplay_widen(float number);
float mlirplay_f16_to_float(uint16_t bits);
float mlirplay_bf16_to_float(uint16_t bits);

// Runs the async tasks that the program started and never awaited.
void mlirplay_drain_tasks(void);
