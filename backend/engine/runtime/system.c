// The clocks and allocation functions of MLIR's runner utilities.

#include <stdlib.h>
#include <time.h>

#include "library.h"

static struct timespec now(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_REALTIME, &time);
  return time;
}

static double seconds(void) {
  struct timespec time = now();
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int64_t nanoseconds(void) {
  struct timespec time = now();
  return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

EXPORT_BOTH(rtclock, seconds);
EXPORT_BOTH(nanoTime, nanoseconds);

// A size that the address space cannot hold must fail as too large, and not wrap around.
static size_t saturated(uint64_t size) { return size > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)size; }

static void *allocate(uint64_t size) { return malloc(saturated(size)); }
static void release(void *block) { free(block); }

static void *allocate_aligned(uint64_t alignment, uint64_t size) {
  return aligned_alloc((size_t)alignment, saturated(size));
}

EXPORT_BOTH(mlirAlloc, allocate);
EXPORT_BOTH(mlirAlignedAlloc, allocate_aligned);
EXPORT_BOTH(mlirFree, release);
EXPORT_BOTH(mlirAlignedFree, release);

// What `finalize-memref-to-llvm{use-generic-functions}` calls.
LIBRARY void *_mlir_memref_to_llvm_alloc(size_t size) { return allocate(size); }
LIBRARY void *_mlir_memref_to_llvm_aligned_alloc(size_t alignment, size_t size) {
  return allocate_aligned(alignment, size);
}
LIBRARY void _mlir_memref_to_llvm_free(void *block) { release(block); }
