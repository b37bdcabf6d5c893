// Exchanges frames with the server, and ends runs that cannot go on.

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core.h"

typedef struct {
  Word line, column;
  char text[MAX_MESSAGE_BYTES];
} Message;

void mlirplay_receive(void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = read(CHANNEL_DESCRIPTOR, (char *)bytes + done, length - done);
    if (count > 0)
      done += count;
    else if (count == 0 || errno != EINTR)
      _exit(1);
  }
}

void mlirplay_send(FrameKind kind, const void *payload, size_t length) {
  FrameHeader header = {kind, length};
  struct iovec parts[] = {{&header, sizeof header}, {(void *)payload, length}};
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    ssize_t count = writev(CHANNEL_DESCRIPTOR, parts, 2);
    if (count < 0 && errno != EINTR)
      _exit(1);
    for (struct iovec *part = parts; count > 0; part++) {
      size_t taken = (size_t)count < part->iov_len ? (size_t)count : part->iov_len;
      *part = (struct iovec){(char *)part->iov_base + taken, part->iov_len - taken};
      count -= taken;
    }
  }
}

// Tearing down a process takes a core for milliseconds, so the server chooses the moment. Until then it may
// still be sending the arguments.
void mlirplay_linger(void) {
  static char ignored[1 << 14];
  for (;;)
    mlirplay_receive(ignored, sizeof ignored);
}

void mlirplay_conclude(FrameKind kind, const void *payload, size_t length) {
  mlirplay_flush();
  mlirplay_send_position();
  mlirplay_send(kind, payload, length);
  mlirplay_linger();
}

void mlirplay_fault(Fault fault, Word detail) {
  Word words[] = {fault, detail};
  mlirplay_conclude(FRAME_FAULT, words, sizeof words);
}

void mlirplay_out_of_memory(uint64_t wanted_bytes) { mlirplay_fault(FAULT_OUT_OF_MEMORY, wanted_bytes); }

void mlirplay_fail(const char *text, int32_t line, int32_t column) {
  Message message = {.line = line, .column = column};
  size_t length = strnlen(text, MAX_MESSAGE_BYTES);
  memcpy(message.text, text, length);
  mlirplay_conclude(FRAME_FAILURE, &message, offsetof(Message, text) + length);
}

void *mlirplay_scratch(Word bytes) {
  void *memory = bytes < SIZE_MAX ? __real_calloc(bytes + 1, 1) : NULL;
  if (!memory)
    mlirplay_out_of_memory(bytes);
  return memory;
}
