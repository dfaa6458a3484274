// driver SYMBOL TURNS LIBRARY...: times one kernel from each library, in turns.
//
// A kernel gets two inputs and one output of 64 KB each, a length of 2048 and a matrix side of 44.
// The inputs are random words that are also ordinary floats. For each library the driver prints
// a checksum of what the kernel made, and the least processor time that a call took, in nanoseconds.
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WORDS = 16384, LENGTH = 2048, SIDE = 44, MAX_LIBRARIES = 8, NANOSECONDS_A_TURN = 500000 };

typedef uint64_t Kernel(const void *, const void *, void *, int, int);

// The gaps keep equal indices from falling on the same cache set.
static _Alignas(64) uint32_t memory[3][WORDS + 336];

static uint64_t call(Kernel *kernel) { return kernel(memory[0], memory[1], memory[2], LENGTH, SIDE); }

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static double nanoseconds_a_call(Kernel *kernel, long calls) {
  double start = now();
  for (long i = 0; i < calls; i++) call(kernel);
  return (now() - start) / calls;
}

static uint64_t checksum(Kernel *kernel) {
  memset(memory[2], 0, sizeof memory[2]);
  uint64_t sum = call(kernel);
  for (int i = 0; i < WORDS; i++) sum = sum * 1099511628211u + memory[2][i];
  return sum;
}

int main(int count, char **arguments) {
  int libraries = count - 3;
  if (libraries < 1 || libraries > MAX_LIBRARIES) return 2;
  uint64_t state = 1;
  for (int i = 0; i < 2 * WORDS; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    memory[i % 2][i / 2] = 0x3F000000 | state >> 40;
  }
  Kernel *kernels[MAX_LIBRARIES];
  double best[MAX_LIBRARIES];
  for (int i = 0; i < libraries; i++) {
    void *library = dlopen(arguments[3 + i], RTLD_NOW);
    kernels[i] = library ? (Kernel *)dlsym(library, arguments[1]) : NULL;
    if (!kernels[i]) return fprintf(stderr, "%s\n", dlerror()), 1;
    best[i] = nanoseconds_a_call(kernels[i], 8);
  }
  long calls = 1 + NANOSECONDS_A_TURN / best[0];
  for (int turn = atoi(arguments[2]); turn > 0; turn--)
    for (int i = 0; i < libraries; i++) {
      double time = nanoseconds_a_call(kernels[i], calls);
      if (time < best[i]) best[i] = time;
    }
  for (int i = 0; i < libraries; i++) printf("%" PRIx64 " %f\n", checksum(kernels[i]), best[i]);
}
