// Prints, compares and copies memrefs, with the output of MLIR's runner utilities.

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "library.h"

enum { MISMATCHES_SHOWN = 10, FIRST_ADDRESS = 4096 };

typedef struct {
  size_t size;
  void (*write)(FILE *out, const void *element);
  bool (*matches)(const void *actual, const void *expected);
} ElementType;

static void write_float(FILE *out, float number) { fprintf(out, "%g", mlirplay_widen(number)); }

static void write_complex(FILE *out, double real, double imaginary) { fprintf(out, "(%g,%g)", real, imaginary); }

static void write_vector_4x4(FILE *out, const float *lanes) {
  // Upstream's separators are this uneven.
  static const char *const before_row[] = {"((", "),   (", "),   (", "),  ("};
  for (int lane = 0; lane < 16; lane++) {
    fputs(lane % 4 ? ", " : before_row[lane / 4], out);
    write_float(out, lanes[lane]);
  }
  fputs("))", out);
}

#define NEAR(epsilon, abs) (isfinite(*a) && isfinite(*b) && abs(*a - *b) <= epsilon * abs(*b))
#define BOTH_PARTS_EQUAL (a[0] == b[0] && a[1] == b[1])

// An element is `count` values of `Part`. The statement writes the one at `a`; the test compares it with `b`.
#define ELEMENT_TYPE(Name, Part, count, statement, test)                                                     \
  static void write_##Name(FILE *out, const void *element) {                                                 \
    const Part *a = element;                                                                                 \
    statement;                                                                                               \
  }                                                                                                          \
  static bool matches_##Name(const void *actual, const void *expected) {                                     \
    const Part *a = actual, *b = expected;                                                                   \
    return test;                                                                                             \
  }                                                                                                          \
  static const ElementType Name = {count * sizeof(Part), write_##Name, matches_##Name}

// C++ streams show an `int8_t` as a character, and tests written for upstream expect that.
ELEMENT_TYPE(I8, int8_t, 1, fputc(*a, out), *a == *b);
ELEMENT_TYPE(I16, int16_t, 1, fprintf(out, "%d", *a), *a == *b);
ELEMENT_TYPE(I32, int32_t, 1, fprintf(out, "%" PRId32, *a), *a == *b);
ELEMENT_TYPE(I64, int64_t, 1, fprintf(out, "%" PRId64, *a), *a == *b);
ELEMENT_TYPE(Ind, uintptr_t, 1, fprintf(out, "%" PRIuPTR, *a), *a == *b);
ELEMENT_TYPE(F16, uint16_t, 1, write_float(out, mlirplay_f16_to_float(*a)), *a == *b);
ELEMENT_TYPE(BF16, uint16_t, 1, write_float(out, mlirplay_bf16_to_float(*a)), *a == *b);
ELEMENT_TYPE(F32, float, 1, write_float(out, *a), NEAR(1e-6f, fabsf));
ELEMENT_TYPE(F64, double, 1, fprintf(out, "%g", *a), NEAR(1e-12, fabs));
ELEMENT_TYPE(C32, float, 2, write_complex(out, mlirplay_widen(a[0]), mlirplay_widen(a[1])), BOTH_PARTS_EQUAL);
ELEMENT_TYPE(C64, double, 2, write_complex(out, a[0], a[1]), BOTH_PARTS_EQUAL);
ELEMENT_TYPE(Vector4x4, float, 16, write_vector_4x4(out, a), memcmp(a, b, 16 * sizeof *a) == 0);

static void write_list(FILE *out, const char *name, const Index *numbers, Index count) {
  fprintf(out, " %s = [", name);
  for (Index at = 0; at < count; at++)
    fprintf(out, "%s%" PRIdPTR, at ? ", " : "", numbers[at]);
  fputc(']', out);
}

static void write_layout(FILE *out, const char *title, View view) {
  fprintf(out, "%sbase@ = %#" PRIxPTR, title, (uintptr_t)view.aligned);
  fprintf(out, " rank = %" PRIdPTR " offset = %" PRIdPTR, view.rank, view.offset);
  write_list(out, "sizes", view.sizes, view.rank);
  write_list(out, "strides", view.strides, view.rank);
}

static void print_nested(const ElementType *type, View view, int depth) {
  if (view.rank == 0) {
    type->write(stdout, first_element(view, type->size));
    return;
  }
  putchar('[');
  for (Index at = 0; at < view.sizes[0]; at++) {
    if (at)
      printf(", %s%*s", view.rank > 1 ? "\n" : "", depth, "");
    print_nested(type, slice_of(view, at), depth + 1);
  }
  putchar(']');
}

static void print_memref(const char *title, const ElementType *type, View view) {
  write_layout(stdout, title, view);
  fputs(view.rank ? " data = \n" : " data = \n[", stdout);
  print_nested(type, view, 1);
  fputs(view.rank ? "\n" : "]\n", stdout);
}

static void print_shape(Index rank, const Ranked *memref) {
  write_layout(stdout, "Unranked Memref ", view_of(rank, memref));
  putchar('\n');
}

static int64_t add_mismatches(int64_t count, const ElementType *type, View actual, View expected) {
  if (actual.rank > 0) {
    for (Index at = 0; at < actual.sizes[0]; at++)
      count = add_mismatches(count, type, slice_of(actual, at), slice_of(expected, at));
    return count;
  }
  const char *found = first_element(actual, type->size), *wanted = first_element(expected, type->size);
  if (type->matches(found, wanted))
    return count;
  if (count < MISMATCHES_SHOWN) {
    type->write(stderr, found);
    fputs(" != ", stderr);
    type->write(stderr, wanted);
    fprintf(stderr, " offset = %" PRIdPTR "\n", actual.offset);
  }
  return count + 1;
}

// The number of elements that differ, or -1 if the layouts do.
static int64_t verify(const ElementType *type, View actual, View expected) {
  bool same_layout = actual.rank == expected.rank;
  for (Index at = 0; same_layout && at < actual.rank; at++)
    same_layout = actual.offset == expected.offset && actual.sizes[at] == expected.sizes[at] &&
                  actual.strides[at] == expected.strides[at];
  if (same_layout)
    return add_mismatches(0, type, actual, expected);
  write_layout(stderr, "", actual);
  write_layout(stderr, "", expected);
  return -1;
}

// Lowered MLIR passes each memref's rank. Upstream's plain symbol takes one rank for both, which
// puts an address in the third parameter.
static int64_t verify_flat(const ElementType *type, Index rank, const Ranked *actual, Index third,
                           const Ranked *fourth) {
  View expected = third < FIRST_ADDRESS ? view_of(third, fourth) : view_of(rank, (const Ranked *)third);
  return verify(type, view_of(rank, actual), expected);
}

static View view_of_unranked(const Unranked *memref) { return view_of(memref->rank, memref->descriptor); }

#define RANKED_PRINTER(name, type, rank)                                                                     \
  LIBRARY void name(FLAT_##rank) { print_memref("Memref ", &type, VIEW_##rank); }                            \
  LIBRARY void _mlir_ciface_##name(const Ranked *memref) {                                                   \
    print_memref("Memref ", &type, view_of(rank, memref));                                                   \
  }

#define FUNCTIONS_OF(Type)                                                                                   \
  RANKED_PRINTER(printMemref1d##Type, Type, 1)                                                               \
  LIBRARY void printMemref##Type(Index rank, const Ranked *memref) {                                         \
    print_memref("Unranked Memref ", &Type, view_of(rank, memref));                                          \
  }                                                                                                          \
  LIBRARY void _mlir_ciface_printMemref##Type(const Unranked *memref) {                                      \
    print_memref("Unranked Memref ", &Type, view_of_unranked(memref));                                       \
  }                                                                                                          \
  LIBRARY void printMemrefShape##Type(Index rank, const Ranked *memref) { print_shape(rank, memref); }       \
  LIBRARY void _mlir_ciface_printMemrefShape##Type(const Unranked *memref) {                                 \
    print_shape(memref->rank, memref->descriptor);                                                           \
  }                                                                                                          \
  LIBRARY int64_t verifyMemRef##Type(Index rank, const Ranked *actual, Index third, const Ranked *fourth) {  \
    return verify_flat(&Type, rank, actual, third, fourth);                                                  \
  }                                                                                                          \
  LIBRARY int64_t _mlir_ciface_verifyMemRef##Type(const Unranked *actual, const Unranked *expected) {        \
    return verify(&Type, view_of_unranked(actual), view_of_unranked(expected));                              \
  }

FUNCTIONS_OF(I8)
FUNCTIONS_OF(I16)
FUNCTIONS_OF(I32)
FUNCTIONS_OF(I64)
FUNCTIONS_OF(Ind)
FUNCTIONS_OF(F16)
FUNCTIONS_OF(BF16)
FUNCTIONS_OF(F32)
FUNCTIONS_OF(F64)
FUNCTIONS_OF(C32)
FUNCTIONS_OF(C64)
RANKED_PRINTER(printMemref0dF32, F32, 0)
RANKED_PRINTER(printMemref2dF32, F32, 2)
RANKED_PRINTER(printMemref3dF32, F32, 3)
RANKED_PRINTER(printMemref4dF32, F32, 4)
RANKED_PRINTER(printMemrefVector4x4xf32, Vector4x4, 2)

static void copy(size_t element_size, View from, View to) {
  bool one_run = from.rank == 1 && from.strides[0] == 1 && to.strides[0] == 1 && from.sizes[0] > 0;
  if (from.rank == 0 || one_run) {
    size_t count = one_run ? (size_t)from.sizes[0] : 1;
    memmove(first_element(to, element_size), first_element(from, element_size), count * element_size);
    return;
  }
  for (Index at = 0; at < from.sizes[0]; at++)
    copy(element_size, slice_of(from, at), slice_of(to, at));
}

static void copy_unranked(size_t element_size, const Unranked *from, const Unranked *to) {
  copy(element_size, view_of_unranked(from), view_of_unranked(to));
}

// `memref.copy` passes pointers to the plain symbol too.
EXPORT_BOTH(memrefCopy, copy_unranked);
