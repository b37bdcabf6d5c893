// What the files of the runtime's core share. The build generates protocol.h from mlirplay-protocol, and
// `mlirplay_values::marshal` describes the image of a call and its reply.

#pragma once

#include "guest.h"
#include "protocol.h"

typedef uint64_t Word;

// channel.c: frames to and from the server.

typedef struct [[gnu::packed]] {
  FrameKind kind;
  uint32_t length;
} FrameHeader;

void mlirplay_receive(void *bytes, size_t length);
void mlirplay_send(FrameKind kind, const void *payload, size_t length);
[[noreturn]] void mlirplay_fault(Fault fault, Word detail);
// Waits to be killed.
[[noreturn]] void mlirplay_linger(void);
// Sends the last frame of a run after its output, and lingers.
[[noreturn]] void mlirplay_conclude(FrameKind kind, const void *payload, size_t length);
// Memory for the runtime's own use, zeroed.
void *mlirplay_scratch(Word bytes);

// heap.c: the log of allocations.

typedef struct {
  uintptr_t address;
  size_t size;
  // The call that allocated it, from 1, or 0 for what came before the first.
  uint32_t call;
  // The caller's line that freed it, or 0.
  uint32_t freed_at;
  bool is_argument, is_freed, is_listed;
  // The function that allocated it was given the address `1 << lead_bits` bytes on, unless this is 0.
  uint8_t lead_bits;
  // A watched caller has got it as a result, or from `new`.
  bool is_result : 1, is_new : 1;
} Allocation;

typedef struct {
  uint32_t call;
  // These count only what calls allocated.
  Word allocations, live_count, live_bytes;
} Heap;

extern Heap mlirplay_heap;
Allocation *mlirplay_allocation_at(uintptr_t address);
// The live block that a function was given as `address`, with a lead before that.
Allocation *mlirplay_allocation_behind(uintptr_t address);
void *__wrap_malloc(size_t size);
void __wrap_free(void *block);
// The next entry of the log after `previous`, or the first after null.
Allocation *mlirplay_next_allocation(Allocation *previous);
// Makes what has been allocated so far count as no call's.
void mlirplay_forget_calls(void);
// Memory that outlives a `free`, so that the argument can still be shown and passed again.
char *mlirplay_allocate_argument(Word size, Word alignment);

// image.c: the arguments.

typedef struct {
  char *bytes;
  size_t size;
} Block;

typedef struct {
  Word index_bytes, results_size, results_align, block_count, relocation_count, read_count;
} ImageHeader;

typedef struct {
  Word in_results;
  ReadKind kind;
  Word at, extra, cell_size, max_cells;
} ReadHeader;

typedef struct {
  ReadHeader header;
  // The offset, sizes and strides of a bare pointer.
  int64_t *layout;
} Read;

typedef struct {
  ImageHeader header;
  // The first is the arguments' frame.
  Block *blocks;
  char *results;
  Read *reads;
} Image;

Image mlirplay_receive_image(void);

// reply.c: the results.

void mlirplay_send_reply(const Image *image);
// These read a descriptor's next field, within `mlirplay_try`.
uintptr_t mlirplay_take_pointer(uintptr_t *cursor);
int64_t mlirplay_take_index(uintptr_t *cursor, Word bytes);
// Visits the live heap blocks that the results point at.
void mlirplay_visit_results(const Image *image, void (*visit)(Allocation *));

// quarantine.c: the blocks that a run with checks has freed last.

void mlirplay_quarantine(Block block);
// Makes room for a new allocation.
void mlirplay_trim_quarantine(void);
Word mlirplay_is_freed(const char *pointer);

// boundary.c: the calls of the user's own caller.

// The caller's line and column, as `watch::pack` has them. Its code keeps this up to date.
extern Word mlirplay_position;
// Tells the server that, if there is a caller.
void mlirplay_send_position(void);

typedef struct {
  MisuseKind kind;
  Word function, slot, detail;
  int64_t got, wanted;
  Word earlier;
} Misuse;

// ownership.c: what that caller does with its results.

typedef enum { RESULT_FRESH, RESULT_ALIAS, RESULT_GLOBAL } Fate;

typedef struct {
  uintptr_t allocated, aligned;
  Fate fate;
  // `shared_slot` is the one whose buffer an alias has.
  Word function, slot, shared_slot, position;
  // The bytes from its first element to its last, and the size of one.
  uintptr_t start, end;
  Word element_bytes;
} Result;

// What MLIR puts in place of the allocated pointer of a global.
enum : uintptr_t { GLOBAL_MARKER = 0xdeadbeef };

[[noreturn]] void mlirplay_report_misuse(Misuse misuse);
void mlirplay_remember_result(Result result);
// Call this whenever memory may have been freed, or have become a result.
void mlirplay_forget_safe_pointers(void);
bool mlirplay_is_in_stack(uintptr_t address);
bool mlirplay_is_result(uintptr_t aligned);

// unread.c: results that have replaced a descriptor of the caller's own buffer, until something reads them.

// `misuse` is what to report if nothing does. Without one, the result only follows an earlier one of its function.
void mlirplay_await_read(const Result *result, const Misuse *misuse);
void mlirplay_note_read(uintptr_t address);
void mlirplay_report_unread(void);

// ending.c

int __wrap_atexit(void (*run)(void));
void mlirplay_run_handlers(void);

// call.c

// The byte that code with checks fills new memory with. It is 0 for plain code.
extern Word mlirplay_fill;
// The program's frames lie below this address.
extern uintptr_t mlirplay_stack_top;

typedef void Trampoline(void *arguments, void *results);

Word mlirplay_now_ns(void);
// Does once what printing does the first time, so that a run need not.
void mlirplay_rehearse(void);
// Receives a call, makes it and reports on it.
void mlirplay_serve(void (*init)(void), Trampoline *call, void (*fini)(void), Word load_ns);
// Makes the server's call, and then waits to be killed.
[[noreturn]] void mlirplay_run(void (*init)(void), Trampoline *call, void (*fini)(void), Word load_ns);

// arch/: one file for each target that runs Linux. `context` is the third parameter of a signal handler.

uintptr_t mlirplay_stack_pointer(const void *context);
// Ends the run after a SIGILL, as a trap or as an illegal instruction.
[[noreturn]] void mlirplay_report_instruction(const void *context);

// platform/

// Sets up output and the reporting of crashes.
void mlirplay_prepare(void);
// Writes out what the program has printed.
void mlirplay_flush(void);
// While muted, what the program prints is discarded.
void mlirplay_mute(bool muted);
// Runs `action`, and returns false if it passed `mlirplay_copy` memory that cannot be read.
bool mlirplay_try(void (*action)(void *context), void *context);
void mlirplay_copy(void *to, uintptr_t from, size_t length);
