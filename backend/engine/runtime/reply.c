// Sends back the frames of a call, and the buffers that they describe.

#include <string.h>

#include "core.h"

enum { PENDING_BYTES = 1 << 14, MAX_FRAME_BYTES = 1 << 20 };
static const Word UNREADABLE = UINT64_MAX;

typedef struct {
  const Image *image;
  const Read *read;
  // Where the descriptor of an unranked value lies.
  uintptr_t descriptor;
  Word rank, allocated, aligned;
  int64_t offset, sizes[MAX_RANK], strides[MAX_RANK];
  Word count;
  char *cells;
} Buffer;

static char pending[PENDING_BYTES];
static size_t pending_length;

static void flush(void) {
  if (pending_length > 0)
    mlirplay_send(FRAME_REPLY, pending, pending_length);
  pending_length = 0;
}

static void put(const void *bytes, size_t length) {
  if (length > PENDING_BYTES - pending_length)
    flush();
  if (length <= PENDING_BYTES) {
    memcpy(pending + pending_length, bytes, length);
    pending_length += length;
    return;
  }
  for (size_t at = 0; at < length; at += MAX_FRAME_BYTES) {
    size_t left = length - at;
    mlirplay_send(FRAME_REPLY, (char *)bytes + at, left < MAX_FRAME_BYTES ? left : MAX_FRAME_BYTES);
  }
}

static void put_word(Word word) { put(&word, sizeof word); }

uintptr_t mlirplay_take_pointer(uintptr_t *cursor) {
  uintptr_t pointer;
  mlirplay_copy(&pointer, *cursor, sizeof pointer);
  *cursor += sizeof pointer;
  return pointer;
}

int64_t mlirplay_take_index(uintptr_t *cursor, Word bytes) {
  Word bits = 0;
  *cursor = (*cursor + bytes - 1) / bytes * bytes;
  mlirplay_copy(&bits, *cursor, bytes);
  *cursor += bytes;
  return (int64_t)(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

static void read_descriptor(void *context) {
  Buffer *buffer = context;
  const ReadHeader *read = &buffer->read->header;
  Word index_bytes = buffer->image->header.index_bytes;
  uintptr_t frame = (uintptr_t)(read->in_results ? buffer->image->results : buffer->image->blocks[0].bytes);
  uintptr_t cursor = frame + read->at, rank_at = frame + read->extra;
  buffer->rank = read->kind == READ_UNRANKED ? (Word)mlirplay_take_index(&rank_at, index_bytes) : read->extra;
  if (buffer->rank > MAX_RANK)
    return;
  if (read->kind == READ_UNRANKED)
    cursor = buffer->descriptor = mlirplay_take_pointer(&cursor);

  const int64_t *fixed = buffer->read->layout;
  buffer->allocated = mlirplay_take_pointer(&cursor);
  buffer->aligned = fixed ? buffer->allocated : mlirplay_take_pointer(&cursor);
  buffer->offset = fixed ? *fixed++ : mlirplay_take_index(&cursor, index_bytes);
  for (Word at = 0; at < buffer->rank; at++)
    buffer->sizes[at] = fixed ? *fixed++ : mlirplay_take_index(&cursor, index_bytes);
  for (Word at = 0; at < buffer->rank; at++)
    buffer->strides[at] = fixed ? *fixed++ : mlirplay_take_index(&cursor, index_bytes);
}

static Word count_cells(const Buffer *buffer) {
  Word count = 1;
  for (Word at = 0; at < buffer->rank; at++) {
    if (buffer->sizes[at] <= 0)
      return 0;
    if (__builtin_mul_overflow(count, (Word)buffer->sizes[at], &count))
      count = UINT64_MAX;
  }
  return count < buffer->read->header.max_cells ? count : buffer->read->header.max_cells;
}

// Copies the cells in row-major order, a whole run of adjacent ones at a time.
static void gather(void *context) {
  Buffer *buffer = context;
  Word cell_size = buffer->read->header.cell_size, run = 1, outer = buffer->rank;
  while (outer > 0 && run < buffer->count && (Word)buffer->strides[outer - 1] == run)
    if (__builtin_mul_overflow(run, (Word)buffer->sizes[--outer], &run))
      run = buffer->count;

  int64_t position[MAX_RANK] = {0};
  Word offset = buffer->offset;
  for (Word done = 0; done < buffer->count; done += run) {
    if (run > buffer->count - done)
      run = buffer->count - done;
    mlirplay_copy(buffer->cells + done * cell_size, buffer->aligned + offset * cell_size, run * cell_size);
    for (Word at = outer; at-- > 0;) {
      offset += buffer->strides[at];
      if (++position[at] < buffer->sizes[at])
        break;
      offset -= (Word)buffer->strides[at] * position[at];
      position[at] = 0;
    }
  }
}

static bool is_freed(uintptr_t address) {
  Allocation *allocation = mlirplay_allocation_at(address);
  if (!allocation || !allocation->is_freed)
    return false;
  for (Allocation *other = NULL; (other = mlirplay_next_allocation(other));)
    if (!other->is_freed && address - other->address < other->size)
      return false;
  return true;
}

static void put_buffer(const Image *image, const Read *read) {
  Buffer buffer = {.image = image, .read = read};
  bool readable = mlirplay_try(read_descriptor, &buffer);
  put_word(buffer.rank);
  if (buffer.rank > MAX_RANK)
    return;
  put_word(buffer.allocated);
  put_word(buffer.aligned);
  put_word(buffer.offset);
  put(buffer.sizes, buffer.rank * sizeof(Word));
  put(buffer.strides, buffer.rank * sizeof(Word));

  buffer.count = count_cells(&buffer);
  if (buffer.count > 0 && read->header.in_results && is_freed(buffer.allocated))
    readable = false;
  Word length = buffer.count * read->header.cell_size;
  buffer.cells = mlirplay_scratch(length);
  if (readable && (length == 0 || mlirplay_try(gather, &buffer))) {
    put_word(buffer.count);
    put(buffer.cells, length);
  } else {
    put_word(UNREADABLE);
  }
  __real_free(buffer.cells);
}

void mlirplay_send_reply(const Image *image) {
  for (Word at = 0; at < image->header.block_count; at++)
    put_word((uintptr_t)image->blocks[at].bytes);
  put(image->blocks[0].bytes, image->blocks[0].size);
  put(image->results, image->header.results_size);
  for (Word at = 0; at < image->header.read_count; at++)
    put_buffer(image, &image->reads[at]);
  flush();
}

void mlirplay_visit_results(const Image *image, void (*visit)(Allocation *)) {
  for (const Read *read = image->reads; read < image->reads + image->header.read_count; read++) {
    Buffer buffer = {.image = image, .read = read};
    if (!read->header.in_results || !mlirplay_try(read_descriptor, &buffer))
      continue;
    uintptr_t addresses[] = {buffer.allocated, buffer.descriptor};
    for (int at = 0; at < 2; at++) {
      Allocation *allocation = mlirplay_allocation_at(addresses[at]);
      if (allocation && !allocation->is_freed && allocation->call == mlirplay_heap.call)
        visit(allocation);
    }
  }
}
