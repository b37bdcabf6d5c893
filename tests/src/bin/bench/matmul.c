// The loops that linalg.matmul stands for. Prints the nanoseconds of each of argv[1] calls.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 256 };

__attribute__((noinline)) void matmul(float a[N][N], float b[N][N], float c[N][N]) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++)
        c[i][j] += a[i][k] * b[k][j];
}

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(int count, char **arguments) {
  float(*matrices)[N][N] = malloc(3 * sizeof *matrices);
  for (int at = 0; at < 3 * N * N; at++)
    matrices[at / (N * N)][at / N % N][at % N] = 0.5f;
  for (int calls = count > 1 ? atoi(arguments[1]) : 1; calls > 0; calls--) {
    long long start = now();
    matmul(matrices[0], matrices[1], matrices[2]);
    printf("%lld\n", now() - start);
  }
}
