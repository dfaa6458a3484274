// Dynamic allocas beside all else that lives in a frame: spills, fixed arrays, `va_list`s and copies.
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

volatile int small = 24, large = 100000;
typedef struct { _Alignas(64) long words[9]; } Wide;

static long sum(const char *bytes, int count) {
  long total = 0;
  for (int i = 0; i < count; i++) total += bytes[i];
  return total;
}

// Without `stackrestore` it would take 1 GB.
static long scoped(void) {
  long total = 0;
  for (int i = 0; i < 10000; i++) {
    char bytes[large];
    bytes[0] = bytes[large - 1] = i & 7;
    total += sum(bytes, 1) + sum(bytes + large - 1, 1);
  }
  return total;
}

// Each takes its own 16 bytes, and not another copy of the frame as well.
static long chained(void) {
  struct Link { struct Link *next; long value; } *head = 0;
  for (int i = 0; i < large; i++) {
    struct Link *link = alloca(sizeof *link);
    link->next = head, link->value = i, head = link;
  }
  long total = 0;
  for (; head; head = head->next) total += head->value;
  return total;
}

static double spilled(Wide wide, long a, long b, long c, long d, long e, long f, long g, ...) {
  char fixed[40];
  va_list rest;
  va_start(rest, g);
  memset(fixed, 1, sizeof fixed);
  double x = a * 0.5, y = b * 0.25;
  long p = a * b, q = c * d, r = e * f, s = g * a, t = b * c, u = d * e, v = f * g;
  char *first = __builtin_alloca_with_align(small, 8 * 256), second[small * 300];
  memset(first, 2, small), memset(second, 3, sizeof second);
  long misplaced = (uintptr_t)first % 256 + (uintptr_t)&wide % 64;
  long bytes = sum(fixed, 40) + sum(first, small) + sum(second, sizeof second);
  x += va_arg(rest, double), p += va_arg(rest, long);
  va_end(rest);
  return x + y + p + q + r + s + t + u + v + bytes + wide.words[8] + misplaced * 1e9;
}

static jmp_buf again;

static long jumped(int start) {
  char before[small];
  memset(before, 5, small);
  int kept = start * 3;
  volatile int rounds = 0;
  if (setjmp(again) < 3) {
    memset(alloca(large), 9, large);
    longjmp(again, ++rounds);
  }
  return sum(before, small) + kept + rounds;
}

static long recursive(int depth) {
  char bytes[depth + 1];
  memset(bytes, 1, depth + 1);
  return (depth ? recursive(depth - 1) : 0) + sum(bytes, depth + 1);
}

int main(void) {
  printf("%ld %ld\n", scoped(), chained());
  printf("%.2f\n", spilled((Wide){{[8] = 7}}, 1, 2, 3, 4, 5, 6, 7, 0.125, 1000L));
  printf("%ld %ld\n", jumped(small), recursive(500));
}
