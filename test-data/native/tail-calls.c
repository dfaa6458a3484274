// `musttail` takes no stack: between two functions, through a pointer, with arguments on the stack
// and structs that change places, and with results of every shape.
#include <stdio.h>

#define DEPTH 1000001
#define TAIL __attribute__((musttail)) return

static int is_odd(unsigned n);
__attribute__((noinline)) static int is_even(unsigned n) { if (!n) return 1; TAIL is_odd(n - 1); }
__attribute__((noinline)) static int is_odd(unsigned n) { if (!n) return 0; TAIL is_even(n - 1); }

typedef struct { long low, high; } Pair;
static Pair rotate(long, long, long, long, long, long, long, long, double);
static Pair (*volatile next)(long, long, long, long, long, long, long, long, double) = rotate;
static Pair rotate(long n, long a, long b, long c, long d, long e, long f, long g, double x) {
  if (!n) return (Pair){a + 10 * b + 100 * c + 1000 * d, e + 10 * f + 100 * g + (long)x * 1000};
  TAIL next(n - 1, g, a, b, c, d, e, f, x + 1);
}

typedef struct { long words[5]; } Large;
__attribute__((noinline)) static Large grow(long n, long total) {
  if (!n) return (Large){{total, 0, 0, 0, -total}};
  TAIL grow(n - 1, total + n);
}

__attribute__((noinline)) static long double halves(long n, long double total) {
  if (!n) return total;
  TAIL halves(n - 1, total + 0.5);
}

__attribute__((noinline)) static long with_room(long n, long total) {
  volatile char *room = __builtin_alloca(n % 64 + 1);
  room[0] = 2;
  if (!n) return total;
  TAIL with_room(n - 1, total + room[0]);
}

int main(void) {
  Pair pair = rotate(DEPTH, 1, 2, 3, 4, 5, 6, 7, 0);
  Large large = grow(DEPTH, 0);
  printf("%d %ld %ld %ld %ld\n", is_even(DEPTH), pair.low, pair.high, large.words[0], large.words[4]);
  printf("%Lf %ld\n", halves(DEPTH, 0), with_room(DEPTH, 0));
}
