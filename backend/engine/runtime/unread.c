// Finds a caller that hands in a buffer for the result, and then reads that buffer instead of the result.
//
// Filling in the result's descriptor is harmless by itself. So only a result that nothing ever reads is reported.

#include "core.h"

enum { MAX_FUNCTIONS = 8 };

// One for each function: its first such result, and its latest result.
typedef struct {
  Misuse misuse;
  Result first, latest;
  bool is_read;
} Awaited;

static Awaited awaited[MAX_FUNCTIONS];
static size_t count;

void mlirplay_await_read(const Result *result, const Misuse *misuse) {
  for (Awaited *it = awaited; it < awaited + count; it++) {
    if (it->first.function == result->function) {
      it->latest = *result;
      return;
    }
  }
  if (misuse && count < MAX_FUNCTIONS)
    awaited[count++] = (Awaited){*misuse, *result, *result, false};
}

static bool holds(const Result *result, uintptr_t address) { return address - result->allocated < result->end - result->allocated; }

void mlirplay_note_read(uintptr_t address) {
  for (Awaited *it = awaited; it < awaited + count; it++)
    it->is_read |= holds(&it->first, address) || holds(&it->latest, address);
}

// The caller calls a function of the runner utilities, which may read any result.
void mlirplay_watch_handing_on(void) {
  for (Awaited *it = awaited; it < awaited + count; it++)
    it->is_read = true;
}

void mlirplay_report_unread(void) {
  for (Awaited *it = awaited; it < awaited + count; it++) {
    if (!it->is_read && it->misuse.kind == MISUSE_RESULT_IS_LAST)
      mlirplay_report_misuse(it->misuse);
    if (!it->is_read)
      mlirplay_send(FRAME_MISUSE, &it->misuse, sizeof it->misuse);
  }
  count = 0;
}
