// Stands in for the core of the playground's runtime in a generated caller.

#include <stdio.h>
#include <stdlib.h>

[[noreturn]] static void mlirplay_fail(const char *message, int line, int column) {
  fprintf(stderr, "%d:%d: %s\n", line, column, message);
  abort();
}
