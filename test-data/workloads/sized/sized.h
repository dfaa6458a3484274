// Kernels over square arrays whose side `n` is the program's argument. No pointer is `restrict`.
// A kernel whose work is cubic makes only `m` steps of its outer loop, which at the largest sizes is
// less than `n`. RUN prints a name, a checksum of all that was written, and the best nanoseconds.
#include <stdlib.h>
#include <string.h>
#include "../measure.h"
#define KERNEL __attribute__((noinline)) void
#define FOR(i, from, to) for (int i = from; i < to; i++)

static int n, m;
static long bytes;
static void *out, *spare;
static double *A, *B;
static float *F, *G;
static int *I, *J;
static unsigned char *P, *Q;

static void set_up(int argc, char **argv) {
  n = argc > 1 ? atoi(argv[1]) : 250;
  m = n > 500 ? 16 : n;
  long length = (long)n * n + 64;
  bytes = 8 * length;
  out = malloc(bytes), spare = malloc(bytes), A = malloc(bytes), B = malloc(bytes);
  F = malloc(4 * length), G = malloc(4 * length), I = malloc(4 * length), J = malloc(4 * length);
  P = malloc(length), Q = malloc(length);
  FOR(i, 0, length) {
    unsigned noise = i * 2654435761u;
    F[i] = A[i] = 1 + i % 29 / 7.0, G[i] = B[i] = 1 + i % 13 / 3.0;
    I[i] = 1 + (noise >> 22), J[i] = 1 + (noise >> 12) % 17, P[i] = noise >> 24, Q[i] = noise >> 13 & 3;
  }
  // A heavy diagonal keeps eliminations tame.
  FOR(i, 0, n) A[i * n + i] += 5 * n;
}

static long checksum(void) {
  unsigned long sum = 0, *first = out, *second = spare;
  FOR(i, 0, bytes / 8) sum = (sum ^ sum >> 29) * 31 + first[i] + 7 * second[i];
  return sum >> 1;
}

// Small sizes are called many times between two looks at the clock.
#define RUN(kernel, ...) RUN_AFTER(, kernel, __VA_ARGS__)
#define RUN_AFTER(prepare, kernel, ...) do { \
    memset(out, 0, bytes), memset(spare, 0, bytes); \
    long best = 1L << 60, begun = now(), calls = 1 + 20000 / (n * n); \
    for (int round = 0; round < 2 || now() - begun < 15000000; round++) { \
      long start = now(); \
      for (long call = 0; call < calls; call++) { prepare; kernel(__VA_ARGS__); } \
      long took = now() - start; \
      if (took < best) best = took; \
    } \
    printf("%s %ld %ld\n", #kernel, checksum(), best); \
  } while (0)
