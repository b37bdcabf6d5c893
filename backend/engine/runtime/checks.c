// Which bytes of a checked program's buffers have never been written. The compiler inserts the calls.

#include <stdbool.h>
#include <string.h>

#include "guest.h"
#include "library.h"

#define HOOK __attribute__((visibility("default")))

typedef struct {
  int32_t line, column;
} Place;

// Memory outside any block, such as an argument or a global, counts as written.
typedef struct {
  uintptr_t start;
  size_t size;
  size_t unwritten_count;
  // One bit for each byte.
  uint8_t *unwritten;
  // The load that last copied unwritten bytes into the block; line 0 if none did.
  Place copied_at;
} Block;

// By ascending address, and disjoint.
static Block *blocks;
static size_t block_count, block_room;

// The starts of the blocks on the stack, oldest first.
static uintptr_t *frames;
static size_t frame_count, frame_room;

static void *with_room(void *items, size_t count, size_t *room, size_t item_size) {
  if (count < *room)
    return items;
  *room = *room * 2 + 64;
  void *grown = __real_realloc(items, *room * item_size);
  if (!grown)
    mlirplay_out_of_memory(*room * item_size);
  return grown;
}

// The position of the first block that ends after `address`.
static size_t position_of(uintptr_t address) {
  size_t low = 0, high = block_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (blocks[middle].start + blocks[middle].size <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Block *block_at(const void *pointer) {
  size_t at = position_of((uintptr_t)pointer);
  return at < block_count && blocks[at].start <= (uintptr_t)pointer ? &blocks[at] : NULL;
}

static void forget(uintptr_t start, size_t size) {
  size_t first = position_of(start), end = first;
  for (; end < block_count && blocks[end].start < start + size; end++)
    __real_free(blocks[end].unwritten);
  if (end > first)
    memmove(&blocks[first], &blocks[end], (block_count - end) * sizeof *blocks);
  block_count -= end - first;
}

static bool is_unwritten(const Block *block, const char *pointer) {
  size_t at = block ? (uintptr_t)pointer - block->start : 0;
  return block && at < block->size && block->unwritten[at / 8] >> at % 8 & 1;
}

static void mark(Block *block, const char *pointer, bool unwritten) {
  size_t at = (uintptr_t)pointer - block->start;
  if (at < block->size && is_unwritten(block, pointer) != unwritten) {
    block->unwritten[at / 8] ^= 1 << at % 8;
    block->unwritten_count += unwritten ? 1 : -1;
  }
}

// Each place is reported once, and only so many of them.
static void warn(const char *message, Place place) {
  static Place reported[16];
  static size_t count;
  for (size_t at = 0; at < count; at++)
    if (reported[at].line == place.line && reported[at].column == place.column)
      return;
  if (count < sizeof reported / sizeof *reported) {
    reported[count++] = place;
    mlirplay_warn(message, place.line, place.column);
  }
}

static const char READ[] = "this reads an uninitialised element: nothing has been written to it since memref.alloc, "
                           "memref.alloca or tensor.empty made its buffer, so the results cannot be trusted";
static const char COPY[] = "this copies an uninitialised element to where the caller sees it, so the results "
                           "cannot be trusted";

HOOK void mlirplay_shadow_heap(void *pointer, uint64_t size) {
  if (!pointer || !size)
    return;
  uintptr_t start = (uintptr_t)pointer;
  forget(start, size);
  uint8_t *unwritten = __real_malloc(size / 8 + 1);
  if (!unwritten)
    mlirplay_out_of_memory(size / 8 + 1);
  memset(unwritten, 0xff, size / 8 + 1);
  blocks = with_room(blocks, block_count, &block_room, sizeof *blocks);
  size_t at = position_of(start);
  memmove(&blocks[at + 1], &blocks[at], (block_count++ - at) * sizeof *blocks);
  blocks[at] = (Block){.start = start, .size = size, .unwritten_count = size, .unwritten = unwritten};
}

HOOK void mlirplay_shadow_free(void *pointer) { forget((uintptr_t)pointer, 1); }

HOOK uint64_t mlirplay_shadow_enter(void) { return frame_count; }

HOOK void mlirplay_shadow_stack(void *pointer, uint64_t size) {
  // A loop gets the same slot again and again, which is listed once.
  Block *known = block_at(pointer);
  if (!known || known->start != (uintptr_t)pointer) {
    frames = with_room(frames, frame_count, &frame_room, sizeof *frames);
    frames[frame_count++] = (uintptr_t)pointer;
  }
  mlirplay_shadow_heap(pointer, size);
}

HOOK void mlirplay_shadow_leave(uint64_t depth) {
  while (frame_count > depth)
    forget(frames[--frame_count], 1);
}

HOOK void mlirplay_shadow_write(const char *pointer, uint64_t size) {
  Block *block = block_at(pointer);
  for (uint64_t at = 0; block && block->unwritten_count && at < size && at < block->size; at++)
    mark(block, pointer + at, false);
}

HOOK void mlirplay_shadow_escape(const char *pointer) {
  Block *block = block_at(pointer);
  if (block && block->unwritten_count) {
    memset(block->unwritten, 0, block->size / 8 + 1);
    block->unwritten_count = 0;
  }
}

static bool any_unwritten(const char *pointer, uint64_t size) {
  const Block *block = block_at(pointer);
  for (uint64_t at = 0; block && block->unwritten_count && at < size && at < block->size; at++)
    if (is_unwritten(block, pointer + at))
      return true;
  return false;
}

HOOK void mlirplay_shadow_read(const char *pointer, uint64_t size, uint64_t line, uint64_t column) {
  if (any_unwritten(pointer, size))
    warn(READ, (Place){line, column});
}

HOOK void mlirplay_shadow_copy(const char *to, const char *from, uint64_t size, uint64_t line, uint64_t column) {
  Block *target = block_at(to);
  if (!any_unwritten(from, size)) {
    mlirplay_shadow_write(to, size);
  } else if (!target) {
    warn(COPY, (Place){line, column});
  } else {
    const Block *source = block_at(from);
    target->copied_at = (Place){line, column};
    for (uint64_t at = 0; at < size && at < target->size; at++)
      mark(target, to + at, is_unwritten(source, from + at));
  }
}

static void copy_view(View to, View from, size_t size, Place place) {
  if (from.rank == 0)
    mlirplay_shadow_copy(first_element(to, size), first_element(from, size), size, place.line, place.column);
  for (Index at = 0; from.rank > 0 && at < from.sizes[0]; at++)
    copy_view(slice_of(to, at), slice_of(from, at), size, place);
}

HOOK void mlirplay_shadow_copy_memref(const Unranked *to, const Unranked *from, uint64_t size, uint64_t line,
                                      uint64_t column) {
  copy_view(view_of(to->rank, to->descriptor), view_of(from->rank, from->descriptor), size, (Place){line, column});
}

static bool holds_unwritten(View view, size_t size) {
  for (Index at = 0; view.rank > 0 && at < view.sizes[0]; at++)
    if (holds_unwritten(slice_of(view, at), size))
      return true;
  return view.rank == 0 && any_unwritten(first_element(view, size), 1);
}

// A result may be filled only in part, but not by copying what was never written. A rank of -1 is unranked.
HOOK void mlirplay_shadow_result(const void *descriptor, int64_t rank, uint64_t size) {
  const Unranked *unranked = descriptor;
  View view = rank < 0 ? view_of(unranked->rank, unranked->descriptor) : view_of(rank, descriptor);
  const Block *block = block_at(view.aligned);
  if (block && block->copied_at.line && holds_unwritten(view, size))
    warn(COPY, block->copied_at);
}
