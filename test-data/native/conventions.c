// `ms_abi`, calls through pointers of other types, assembly that does nothing, and the helpers that a
// static link supplies.
#include <pthread.h>
#include <stdio.h>

#define WINDOWS __attribute__((ms_abi, noinline))

WINDOWS static double mix(int a, double b, long c, float d, int e, double f) {
  printf("%d %g %ld %g %d %g\n", a, b, c, d, e, f);
  return a + b + c + d + e + f;
}

WINDOWS static double sum(int count, ...) {
  __builtin_ms_va_list list;
  __builtin_ms_va_start(list, count);
  double total = 0;
  while (count--) {
    total += __builtin_va_arg(list, double);
    total += __builtin_va_arg(list, int);
  }
  __builtin_ms_va_end(list);
  return total;
}

__attribute__((noinline)) static long low_bits(long x) { return x & 0xFFF; }

extern void *__dso_handle;
static void nothing(void) {}

int main(void) {
  printf("%g %g\n", mix(1, 2.5, 3, 4.5f, 5, 6.5), sum(3, 0.5, 1, 0.25, 2, 0.125, 3));

  int (*other)(void *, int) = (int (*)(void *, int))low_bits;
  printf("%d\n", other((void *)0x12345, 7));

  long value = 41, copy;
  __asm__("" : "+r"(value));
  __asm__ volatile("# only a comment\n\t/* and another */" : "=r"(copy) : "0"(value + 1) : "memory");
  __asm__ goto("" :::: skipped);
  printf("%ld %ld\n", value, copy);
skipped:
  __builtin_ia32_pause();
  void *volatile handle = &__dso_handle;
  printf("%d %d\n", pthread_atfork(nothing, 0, 0), handle != 0);
}
