// Keeps freed blocks out of use for a while in a run with checks, so that a use after free can be told from a new block.

#include "core.h"

enum { MAX_BLOCKS = 64, MAX_BYTES = 32 << 20 };

// A ring, of which `count` from `oldest` on are in use.
static Block blocks[MAX_BLOCKS];
static size_t oldest, count, bytes;

static void release_oldest(void) {
  __real_free(blocks[oldest].bytes);
  bytes -= blocks[oldest].size;
  oldest = (oldest + 1) % MAX_BLOCKS;
  count--;
}

void mlirplay_quarantine(Block block) {
  if (count == MAX_BLOCKS)
    release_oldest();
  blocks[(oldest + count++) % MAX_BLOCKS] = block;
  bytes += block.size;
}

void mlirplay_trim_quarantine(void) {
  while (bytes > MAX_BYTES)
    release_oldest();
}

__attribute__((visibility("default"))) Word mlirplay_is_freed(const char *pointer) {
  for (size_t at = 0; at < count; at++) {
    Block block = blocks[(oldest + at) % MAX_BLOCKS];
    if ((uintptr_t)pointer - (uintptr_t)block.bytes < block.size)
      return true;
  }
  return false;
}
