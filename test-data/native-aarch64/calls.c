// Arguments and results of every class, among the program's own functions and towards C's library.
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float x, y, z; } Point;
typedef struct { long a, b; } Pair;
typedef struct { long words[5]; } Large;

static void show(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') printf(" %d", va_arg(list, int));
    if (*kinds == 'd') printf(" %g", va_arg(list, double));
    if (*kinds == 'q') printf(" %Lg", va_arg(list, long double));
    if (*kinds == 'w') printf(" %ld", (long)(va_arg(list, __int128) >> 64));
    if (*kinds == 'p') printf(" %g", va_arg(list, Point).z);
    if (*kinds == 't') printf(" %ld", va_arg(list, Pair).b);
    if (*kinds == 'l') printf(" %ld", va_arg(list, Large).words[4]);
  }
  va_end(list);
  puts("");
}

__attribute__((noinline)) Large large(long last) { return (Large){{1, 2, 3, 4, last}}; }
__attribute__((noinline)) Large pass_on(long last) { __attribute__((musttail)) return large(last + 1); }

int main(void) {
  Point point = {1, 2, 3};
  Pair pair = {4, 5};
  __int128 wide = (__int128)6 << 64;
  show("wiwiwi", wide, 1, wide, 2, wide, 3);
  show("ppdpd", point, point, 0.5, point, 1.5);
  show("ttttit", pair, pair, pair, pair, 7, pair);
  show("qlqqqqqqqq", 1.25L, pass_on(8), 1.L, 2.L, 3.L, 4.L, 5.L, 6.L, 7.L, 8.L / 3);
  lldiv_t parts = lldiv(17, 5);
  volatile double complex minus_four = -4;
  printf("%lld %lld %g\n", parts.quot, parts.rem, cimag(csqrt(minus_four)));
}
