// The program that waits in QEMU: it loads the code that the server sends, and runs it.

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core.h"

#define TEXT_OF(number) #number
#define PATH_OF(descriptor) "/proc/self/fd/" TEXT_OF(descriptor)

// A call of the rehearsal's `(memref<4xf32>) -> memref<4xf32>`, as the server would send it.
static const struct [[gnu::packed]] {
  FrameHeader frame;
  Word options[4];
  ImageHeader header;
  Word extents[2][2], relocations[2][3];
  ReadHeader reads[2];
  Word descriptor[5];
  float elements[4];
} REHEARSED_CALL = {
    .frame = {FRAME_CALL, 4 * sizeof(Word)},
    .options = {1},
    .header = {8, 40, 8, .block_count = 2, .relocation_count = 2, .read_count = 2},
    .extents = {{40, 64}, {16, 64}},
    .relocations = {{0, 0, 1}, {0, 8, 1}},
    .reads = {{false, READ_RANKED, 0, 1, 4, 4}, {true, READ_RANKED, 0, 1, 4, 4}},
    .descriptor = {0, 0, 0, 4, 1},
    .elements = {0.5, -2, 10, 0},
};

// The addresses that the loader reserves for the code: its segments, and room to align them.
static Word mapped_bytes(void) {
  Elf64_Ehdr file = {0};
  Elf64_Phdr segment;
  Word most = 0;
  if (pread(CODE_DESCRIPTOR, &file, sizeof file, 0) != sizeof file)
    return 0;
  for (Word at = 0; at < file.e_phnum; at++) {
    if (pread(CODE_DESCRIPTOR, &segment, sizeof segment, file.e_phoff + at * sizeof segment) != sizeof segment)
      break;
    Word end = segment.p_vaddr + segment.p_memsz + segment.p_align;
    if (segment.p_type == PT_LOAD && end > most)
      most = end;
  }
  return most;
}

// The loader gives no error number, so mapping as much again tells whether it lacked memory.
[[noreturn]] static void report_unloadable(const char *reason) {
  Word bytes = mapped_bytes();
  if (bytes > 0 && mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
    mlirplay_out_of_memory(bytes);
  mlirplay_conclude(FRAME_UNLOADABLE, reason, strlen(reason));
}

static void serve(const char *path) {
  Word start = mlirplay_now_ns();
  void *program = dlopen(path, RTLD_NOW);
  if (!program)
    report_unloadable(dlerror());
  mlirplay_serve(dlsym(program, INIT_SYMBOL), dlsym(program, CALL_SYMBOL),
                 dlsym(program, FINI_SYMBOL), mlirplay_now_ns() - start);
}

// QEMU translates code when it first runs, which for the loader, libc and this runtime takes longer than most
// programs. So they serve one call beforehand, with the empty file standing in for the channel.
static void rehearse(void) {
  // The call lies behind the room for the report that the code is loaded.
  enum { LOADED_BYTES = sizeof(FrameHeader) + sizeof(Word) };
  if (pwrite(CODE_DESCRIPTOR, &REHEARSED_CALL, sizeof REHEARSED_CALL, LOADED_BYTES) != sizeof REHEARSED_CALL)
    return;
  int channel = dup(CHANNEL_DESCRIPTOR);
  dup2(CODE_DESCRIPTOR, CHANNEL_DESCRIPTOR);
  mlirplay_mute(true);
  serve(PATH_OF(REHEARSAL_DESCRIPTOR));
  mlirplay_mute(false);
  dup2(channel, CHANNEL_DESCRIPTOR);
  mlirplay_rehearse();
  mlirplay_forget_calls();
}

static void receive_code(size_t length) {
  char *code = mlirplay_scratch(length);
  mlirplay_receive(code, length);
  if (pwrite(CODE_DESCRIPTOR, code, length, 0) != (ssize_t)length)
    mlirplay_out_of_memory(length);
  __real_free(code);
}

// QEMU would wait for ever for a thread that the sandbox has refused it. This fails as x86-64 does.
int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) { return ENOSYS; }

int main(void) {
  mlirplay_prepare();
  FrameHeader order;
  mlirplay_receive(&order, sizeof order);
  if (order.kind == FRAME_WARM_UP) {
    bool is_idle = poll(&(struct pollfd){.fd = CHANNEL_DESCRIPTOR, .events = POLLIN}, 1, 0) == 0;
    if (is_idle)
      rehearse();
    mlirplay_receive(&order, sizeof order);
  }
  receive_code(order.length);
  serve(PATH_OF(CODE_DESCRIPTOR));
  mlirplay_linger();
}
