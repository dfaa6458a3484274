// `long double`, `_Float16` and `__float128`: arithmetic, rounding, and passing to native code.
#include <complex.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile double inputs[] = {1.0 / 3, -2.5, 65519.0, 65520.0, 3e-8, 6.1e-5, -0.0, 1e300, 2049.0};

static void bits(const void *value, int size) {
  for (const unsigned char *byte = value + size; byte-- != value;) printf("%02x", *byte);
  putchar(' ');
}

#define EXERCISE(name, type, size)                                                     \
  __attribute__((noinline)) static type name##_mix(type x, int n, type y) { return (x * y - n) / y + x; } \
  static void name(void) {                                                             \
    for (int index = 0; index < 9; index++) {                                          \
      type x = inputs[index], y = inputs[index % 2];                                   \
      type results[] = {x, -x, x + y, index == 3 || index == 7 ? y : name##_mix(x, index, y), (type)(index * -1234567891234567L)}; \
      for (int at = 0; at < 5; at++) bits(&results[at], size);                         \
      printf("%d%d%d%d %a %a %ld\n", x < y, x == y, __builtin_isnormal(x), __builtin_isinf(x) != 0, (double)x, (float)x, (long)(y * 100)); \
    }                                                                                  \
  }
EXERCISE(half, _Float16, 2)
EXERCISE(extended, long double, 10)
EXERCISE(quad, __float128, 16)

static long double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  long double total = 0;
  while (count--) total += va_arg(list, int) * va_arg(list, long double);
  va_end(list);
  return total;
}

__attribute__((noinline)) static long double complex turn(long double complex z) { return z * I / (z + 1); }

int main(void) {
  half();
  extended();
  quad();
  long double third = strtold("0.333333333333333333333333", 0), whole;
  printf("%.20Lf %La %La %La\n", sum(2, 3, third, -1, 0.25L), sqrtl(third), floorl(third * 100), fabsl(-third));
  printf("%La %La %La\n", fmodl(10, third), copysignl(third, -1), fmal(third, 3, -1));
  long double rest = modfl(third * 10, &whole);
  long double complex z = turn(third + 2 * I), w = conjl(csqrtl(z));
  printf("%La %La %La %La %La %La\n", rest, whole, creall(z), cimagl(z), creall(w), cimagl(w));
  printf("%La %llu\n", (long double)(__float128)third, (unsigned long long)(third * 3e19L));
}
