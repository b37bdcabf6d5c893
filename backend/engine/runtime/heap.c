// Wraps the allocator, to report exhaustion and to know what a call allocated and freed.

#include <errno.h>
#include <string.h>

#include "core.h"

// Past half of this many distinct addresses, new ones go unlogged.
enum { FIRST_CAPACITY = 1 << 7, MAX_CAPACITY = 1 << 20 };

// A shared libc allocates past the wrappers, as in `strdup`, and may then reuse an address that the log
// holds as freed. It also detects a double free by itself.
#ifdef __wasm__
enum { LOG_IS_COMPLETE = true };
#else
enum { LOG_IS_COMPLETE = false };
#endif

// A lead is at least what `malloc` aligns to, so that it changes no alignment.
enum { LEAST_LEAD_BITS = 4 };

Heap mlirplay_heap;
static int most_lead_bits;

// Open addressing. A freed block keeps its entry, so that a result which points at it is recognised.
static Allocation *table;
static size_t capacity, used;

static Allocation *slot_for(uintptr_t address) {
  size_t at = (uint64_t)address * 0x9e3779b97f4a7c15 >> 40;
  while (table[at &= capacity - 1].address && table[at].address != address)
    at++;
  return &table[at];
}

static void grow(void) {
  Allocation *old = table;
  size_t old_capacity = capacity;
  capacity = capacity ? capacity * 2 : FIRST_CAPACITY;
  table = mlirplay_scratch(capacity * sizeof *table);
  for (size_t at = 0; at < old_capacity; at++)
    if (old[at].address)
      *slot_for(old[at].address) = old[at];
  __real_free(old);
}

Allocation *mlirplay_allocation_at(uintptr_t address) {
  Allocation *slot = table ? slot_for(address) : NULL;
  return slot && slot->address ? slot : NULL;
}

Allocation *mlirplay_allocation_behind(uintptr_t address) {
  for (int bits = LEAST_LEAD_BITS; bits <= most_lead_bits; bits++) {
    Allocation *allocation = mlirplay_allocation_at(address - ((uintptr_t)1 << bits));
    if (allocation && allocation->lead_bits == bits && !allocation->is_freed)
      return allocation;
  }
  return NULL;
}

Allocation *mlirplay_next_allocation(Allocation *previous) {
  for (size_t at = previous ? previous - table + 1 : 0; at < capacity; at++)
    if (table[at].address)
      return &table[at];
  return NULL;
}

void mlirplay_forget_calls(void) {
  mlirplay_heap = (Heap){0};
  for (size_t at = 0; at < capacity; at++)
    table[at].call = 0;
}

static void *logged(void *block, size_t size) {
  if (!block)
    mlirplay_out_of_memory(size);
  if (used >= capacity / 2 && capacity < MAX_CAPACITY)
    grow();
  bool in_call = mlirplay_heap.call > 0;
  mlirplay_heap.allocations += in_call;
  Allocation *slot = slot_for((uintptr_t)block);
  if (slot->address || used < capacity / 2) {
    used += !slot->address;
    *slot = (Allocation){.address = (uintptr_t)block, .size = size, .call = mlirplay_heap.call};
    mlirplay_heap.live_count += in_call;
    mlirplay_heap.live_bytes += in_call ? size : 0;
  }
  return block;
}

static void log_free(Allocation *allocation) {
  if (allocation->call > 0 && !allocation->is_freed) {
    mlirplay_heap.live_count--;
    mlirplay_heap.live_bytes -= allocation->size;
  }
  allocation->is_freed = true;
}

// Returns the size to ask for. Every block has an address of its own, an empty one too.
static size_t make_room(size_t size) {
  mlirplay_trim_quarantine();
  return size ? size : 1;
}

static bool is_alignment(size_t alignment) { return alignment && !(alignment & (alignment - 1)); }

void *__wrap_malloc(size_t size) { return logged(__real_malloc(make_room(size)), size); }

void *__wrap_calloc(size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total))
    total = SIZE_MAX;
  return logged(__real_calloc(make_room(total), 1), total);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  if (!is_alignment(alignment)) {
    errno = EINVAL;
    return NULL;
  }
  return logged(__real_aligned_alloc(alignment, make_room(size)), size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  if (!is_alignment(alignment) || alignment < sizeof(void *))
    return EINVAL;
  *block = __wrap_aligned_alloc(alignment, size);
  return 0;
}

// A function under a watched caller allocates through these three. Its blocks start with a lead that holds nothing, and
// the caller gets that start as `allocated`. So `allocated` and `aligned` differ wherever `malloc` lands.
void *mlirplay_kernel_aligned_alloc(size_t alignment, size_t size) {
  int bits = is_alignment(alignment) && alignment >> LEAST_LEAD_BITS ? __builtin_ctzll(alignment) : LEAST_LEAD_BITS;
  size_t lead = (size_t)1 << bits;
  if (!is_alignment(alignment) || size > SIZE_MAX - lead || used >= MAX_CAPACITY / 2)
    return __wrap_aligned_alloc(alignment, size);
  char *block = __wrap_aligned_alloc(lead, lead + (size ? size : 1));
  mlirplay_allocation_at((uintptr_t)block)->lead_bits = bits;
  most_lead_bits = bits > most_lead_bits ? bits : most_lead_bits;
  return block + lead;
}

void *mlirplay_kernel_malloc(size_t size) { return mlirplay_kernel_aligned_alloc(1, size); }

// LLVM makes this of a `malloc` that is then filled with zeros.
void *mlirplay_kernel_calloc(size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total))
    total = SIZE_MAX;
  return memset(mlirplay_kernel_malloc(total), 0, total);
}

void __wrap_free(void *block) {
  if (mlirplay_position && mlirplay_fill && block && mlirplay_is_in_stack((uintptr_t)block))
    mlirplay_report_misuse((Misuse){MISUSE_FREES_UNALLOCATED, .function = UINT64_MAX});
  Allocation *led = mlirplay_allocation_behind((uintptr_t)block);
  block = led ? (void *)led->address : block;
  Allocation *allocation = mlirplay_allocation_at((uintptr_t)block);
  bool is_kept = mlirplay_fill && allocation && !allocation->is_freed && !allocation->is_argument;
  if (allocation) {
    if (allocation->is_freed && (allocation->is_argument || LOG_IS_COMPLETE || mlirplay_is_freed(block)))
      mlirplay_fault(FAULT_DOUBLE_FREE, (uintptr_t)block);
    log_free(allocation);
  }
  if (is_kept)
    mlirplay_quarantine((Block){block, allocation->size});
  else if (!allocation || !allocation->is_argument)
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size) {
  Allocation *led = mlirplay_allocation_behind((uintptr_t)block);
  if (led) {
    size_t held = led->size - ((size_t)1 << led->lead_bits);
    void *moved = memcpy(__wrap_malloc(size), block, held < size ? held : size);
    __wrap_free(block);
    return moved;
  }
  Allocation *allocation = mlirplay_allocation_at((uintptr_t)block);
  if (allocation)
    log_free(allocation);
  if (!allocation || !allocation->is_argument)
    return logged(__real_realloc(block, make_room(size)), size);
  size_t kept = allocation->size < size ? allocation->size : size;
  return memcpy(__wrap_malloc(size), block, kept);
}

char *mlirplay_allocate_argument(Word size, Word alignment) {
  if (size >= SIZE_MAX)
    mlirplay_out_of_memory(size);
  char *block = __wrap_aligned_alloc(alignment, size);
  Allocation *allocation = mlirplay_allocation_at((uintptr_t)block);
  if (allocation)
    allocation->is_argument = true;
  return block;
}
