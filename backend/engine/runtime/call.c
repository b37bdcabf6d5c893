// Makes the call that the server asks for, times it, and reports what it did to memory.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core.h"
#include "library.h"

typedef struct {
  Word repeat;
  // Repeating stops early once the calls have taken this long, or leaked this much.
  Word budget_ns, budget_bytes;
  Word fill;
} Options;

typedef struct {
  Word calls, median_ns, stack_top, allocations, live_count, live_bytes, listed;
  // The address and size of each listed allocation, then a word of flags for each block.
  Word rest[];
} Summary;

static Summary *summary;
Word mlirplay_fill;
uintptr_t mlirplay_stack_top;

Word mlirplay_now_ns(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (Word)time.tv_sec * 1000000000 + time.tv_nsec;
}

static Word timed_call(Trampoline *call, const Image *image) {
  mlirplay_heap.call++;
  Word start = mlirplay_now_ns();
  call(image->blocks[0].bytes, image->results);
  mlirplay_drain_tasks();
  return mlirplay_now_ns() - start;
}

static char **copy_blocks(const Image *image) {
  char **copies = mlirplay_scratch(image->header.block_count * sizeof *copies);
  for (Word at = 0; at < image->header.block_count; at++) {
    Block block = image->blocks[at];
    copies[at] = memcpy(mlirplay_scratch(block.size), block.bytes, block.size);
  }
  return copies;
}

// Every step is a bijection, so a change to one word always shows. The rounds are those of SplitMix64, after
// which changes to several words cancel out only by a chance of one in 2^64.
static Word mix(Word sum, Word word) {
  sum = (sum ^ word) + 0x9e3779b97f4a7c15;
  sum = (sum ^ sum >> 30) * 0xbf58476d1ce4e5b9;
  sum = (sum ^ sum >> 27) * 0x94d049bb133111eb;
  return sum ^ sum >> 31;
}

// Tells whether the call changed a block. A copy to compare with would double the arguments' memory.
static Word checksum(Block block) {
  const char *bytes = __builtin_assume_aligned(block.bytes, sizeof(Word));
  Word sum = 0, word;
  size_t at = 0;
  for (; block.size - at >= sizeof word; at += sizeof word) {
    memcpy(&word, bytes + at, sizeof word);
    sum = mix(sum, word);
  }
  for (; at < block.size; at++)
    sum = mix(sum, (uint8_t)bytes[at]);
  return sum;
}

static Word *checksum_blocks(const Image *image) {
  Word *checksums = mlirplay_scratch(image->header.block_count * sizeof *checksums);
  for (Word at = 0; at < image->header.block_count; at++)
    checksums[at] = checksum(image->blocks[at]);
  return checksums;
}

static void list(Allocation *allocation) {
  if (allocation->is_listed || allocation->is_freed || allocation->call == 0 || summary->listed == MAX_LISTED)
    return;
  allocation->is_listed = true;
  summary->rest[2 * summary->listed] = allocation->address;
  summary->rest[2 * summary->listed++ + 1] = allocation->size;
}

// Fills in the summary of the first call, and returns its length.
static size_t observe(const Image *image, const Word *checksums) {
  summary = mlirplay_scratch(sizeof *summary + (2 * MAX_LISTED + image->header.block_count) * sizeof(Word));
  summary->allocations = mlirplay_heap.allocations;
  summary->live_count = mlirplay_heap.live_count;
  summary->live_bytes = mlirplay_heap.live_bytes;
  mlirplay_visit_results(image, list);
  for (Allocation *allocation = NULL; (allocation = mlirplay_next_allocation(allocation));)
    list(allocation);

  Word *flags = summary->rest + 2 * summary->listed;
  for (Word at = 0; at < image->header.block_count; at++) {
    Block block = image->blocks[at];
    Allocation *allocation = mlirplay_allocation_at((uintptr_t)block.bytes);
    bool written = checksum(block) != checksums[at];
    *flags++ = (written ? BLOCK_WRITTEN : 0) | (allocation && allocation->is_freed ? BLOCK_FREED : 0);
  }
  return (char *)flags - (char *)summary;
}

static void release(Allocation *allocation) { free((void *)allocation->address); }

// Does what a caller would between two calls: frees the results, and passes the same arguments again.
static void reset(const Image *image, char *const *originals) {
  mlirplay_visit_results(image, release);
  for (Word at = 0; at < image->header.block_count; at++) {
    memcpy(image->blocks[at].bytes, originals[at], image->blocks[at].size);
    Allocation *allocation = mlirplay_allocation_at((uintptr_t)image->blocks[at].bytes);
    if (allocation)
      allocation->is_freed = false;
  }
}

static int compare_words(const void *left, const void *right) {
  return (*(Word *)left > *(Word *)right) - (*(Word *)left < *(Word *)right);
}

void mlirplay_rehearse(void) {
  char text[128];
  // Through a volatile pointer, or the compiler would drop a call whose result is unused.
  typeof(snprintf) *volatile format = snprintf;
  format(text, sizeof text, "%g %g %f %lld %s %p", 0.7310586, 2.0, 1.5, (long long)mlirplay_now_ns(), "text",
         (void *)text);
}

void mlirplay_serve(void (*init)(void), Trampoline *call, void (*fini)(void), Word load_ns) {
  mlirplay_send(FRAME_LOADED, &load_ns, sizeof load_ns);
  Options options;
  mlirplay_receive(&(FrameHeader){0}, sizeof(FrameHeader));
  mlirplay_receive(&options, sizeof options);
  mlirplay_fill = options.fill;
  mlirplay_stack_top = (uintptr_t)__builtin_frame_address(0);
  Image image = mlirplay_receive_image();
  Word start = mlirplay_now_ns();
  Word *checksums = checksum_blocks(&image);
  char **originals = options.repeat > 1 ? copy_blocks(&image) : NULL;
  Word *times = mlirplay_scratch(options.repeat * sizeof *times);

  __wrap_atexit(fini);
  init();
  Word calls = 1;
  times[0] = timed_call(call, &image);
  mlirplay_send_reply(&image);
  size_t summary_length = observe(&image, checksums);

  if (options.repeat > 1) {
    mlirplay_mute(true);
    while (calls < options.repeat && mlirplay_now_ns() - start + times[calls - 1] < options.budget_ns) {
      reset(&image, originals);
      if (mlirplay_heap.live_bytes + summary->live_bytes > options.budget_bytes)
        break;
      times[calls++] = timed_call(call, &image);
    }
    mlirplay_mute(false);
    qsort(times, calls, sizeof *times, compare_words);
  }
  mlirplay_run_handlers();
  mlirplay_report_unread();

  summary->calls = calls;
  summary->median_ns = (times[(calls - 1) / 2] + times[calls / 2]) / 2;
  summary->stack_top = mlirplay_stack_top;
  mlirplay_flush();
  mlirplay_send(FRAME_FINISHED, summary, summary_length);
}

void mlirplay_run(void (*init)(void), Trampoline *call, void (*fini)(void), Word load_ns) {
  mlirplay_serve(init, call, fini, load_ns);
  mlirplay_linger();
}
