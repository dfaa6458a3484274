// What only compiled code can do: `longjmp`, callbacks from C's library, constructors and `exit`.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf way_back;

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
static void last(void) { puts("last"); }
static int by_size(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(stdout, format, list);
  va_end(list);
}

// If the jump did not free the array, the rounds together would overflow the stack.
static void fail(int round) {
  volatile char room[(1 << 20) + round];
  room[round] = 1;
  longjmp(way_back, round + room[round]);
}

int main(int count, char **arguments) {
  long a = rand() % 1 + 3, b = a * a, c = b * a, d = c * a, e = d * a, f = e * a, g = f * a;
  volatile int rounds = 0;
  atexit(last);
  if (setjmp(way_back) < 1000) {
    say(rounds ? "" : "%ld\n", (a ^ g) * (b ^ f) * (c ^ e) + d);
    fail(rounds++);
  }
  int numbers[] = {5, -1, 9, 2};
  qsort(numbers, 4, sizeof *numbers, by_size);
  say("%d rounds, %ld %ld %ld %ld %ld %ld %ld, %d %d %.1f\n", rounds, a, b, c, d, e, f, g, numbers[0], numbers[3], count / 2.0);
  exit(0);
}
