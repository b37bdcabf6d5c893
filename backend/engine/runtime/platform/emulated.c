// The program that waits in QEMU: it loads the code that the server sends, and runs it.

#include <dlfcn.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "core.h"

// The files that the worker leaves open: an empty one for the code, and the library to rehearse with.
enum { CODE_FILE = 4 };
static const char CODE_PATH[] = "/proc/self/fd/4", REHEARSAL_PATH[] = "/proc/self/fd/5";

// QEMU translates code when it first runs, which for the dynamic loader takes longer than most programs.
static void rehearse(void) {
  if (poll(&(struct pollfd){.fd = CHANNEL, .events = POLLIN}, 1, 0) != 0)
    return;
  void *library = dlopen(REHEARSAL_PATH, RTLD_NOW);
  void (*exercise)(void) = library ? dlsym(library, "exercise") : NULL;
  if (exercise) {
    mlirplay_mute(true);
    exercise();
    mlirplay_mute(false);
  }
  mlirplay_rehearse();
}

static void receive_code(void) {
  size_t length = mlirplay_expect(FRAME_CODE);
  char *code = mlirplay_scratch(length);
  mlirplay_receive(code, length);
  if (write(CODE_FILE, code, length) != (ssize_t)length)
    mlirplay_out_of_memory(length);
  __real_free(code);
}

int main(void) {
  mlirplay_prepare();
  rehearse();
  receive_code();
  Word start = mlirplay_now_ns();
  void *program = dlopen(CODE_PATH, RTLD_NOW);
  if (!program) {
    const char *reason = dlerror();
    mlirplay_conclude(FRAME_UNAVAILABLE, reason, strlen(reason));
  }
  mlirplay_run(dlsym(program, "mlirplay_init"), dlsym(program, "mlirplay_call"), dlsym(program, "mlirplay_fini"),
               mlirplay_now_ns() - start);
}
