// What the checks in a program's code call. The compiler's `llvm/checks.rs` says how they work.

#include <stdbool.h>
#include <string.h>

#include "core.h"
#include "library.h"

#define HOOK __attribute__((visibility("default")))

// The sizes and strides for the next scan, outermost first.
static Index sizes[MAX_RANK], strides[MAX_RANK], rank;

HOOK Word mlirplay_fill_pattern(void) { return mlirplay_fill * 0x0101010101010101; }

// Each place is reported once, and only so many of them.
HOOK void mlirplay_suspect(int32_t line, int32_t column) {
  static Word sent[MAX_SUSPECTS][2];
  for (int at = 0; line > 0 && at < MAX_SUSPECTS && (sent[at][0] != (Word)line || sent[at][1] != (Word)column); at++) {
    if (!sent[at][0]) {
      sent[at][0] = line;
      sent[at][1] = column;
      mlirplay_send(FRAME_SUSPECT, sent[at], sizeof sent[at]);
      return;
    }
  }
}

HOOK void mlirplay_scan_dimension(Index size, Index stride) {
  if (rank < MAX_RANK) {
    sizes[rank] = size;
    strides[rank++] = stride;
  }
}

// Whether an element starts with `length` bytes of the pattern.
static bool holds_fill(View view, size_t element_size, size_t length) {
  if (view.rank > 1) {
    for (Index at = 0; at < view.sizes[0]; at++)
      if (holds_fill(slice_of(view, at), element_size, length))
        return true;
    return false;
  }
  Word pattern = mlirplay_fill_pattern();
  const char *element = first_element(view, element_size);
  Index count = view.rank ? view.sizes[0] : 1, step = view.rank ? view.strides[0] * (Index)element_size : 0;
  for (Index at = 0; at < count; at++, element += step)
    if (*element == (char)pattern && memcmp(element, &pattern, length) == 0)
      return true;
  return false;
}

// An element is `parts` numbers of `bits` each. 0 bits stand for an `index`.
HOOK void mlirplay_scan(Index address, Index offset, Index bits, Index parts, Index line, Index column) {
  size_t length = bits ? ((size_t)bits + 7) / 8 : sizeof(Index), padded = 1;
  while (padded < length)
    padded *= 2;
  View view = {(char *)address, rank, offset, sizes, strides};
  rank = 0;
  if (mlirplay_is_freed(view.aligned))
    mlirplay_fail("use after free: this memory has been deallocated", line, column);
  if (holds_fill(view, padded * parts, length < sizeof(Word) ? length : sizeof(Word)))
    mlirplay_suspect(line, column);
}
