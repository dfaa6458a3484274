// Arguments and results of every class, in registers and on the stack.
#include <stdarg.h>
#include <stdio.h>

typedef struct { float x, y, z; } Point;
typedef struct { long a; double b; } Mixed;
typedef struct { char text[19]; } Odd;
typedef struct { _Alignas(32) long v[5]; } Aligned;
typedef int Lanes __attribute__((vector_size(16)));

static Point scaled(Point p, float by) { return (Point){p.x * by, p.y * by, p.z * by}; }
static Mixed swapped(Mixed m) { return (Mixed){(long)m.b, (double)m.a}; }
static Odd marked(int at, Odd odd) { odd.text[at] = '!'; return odd; }
static long checked(char pad, Aligned a) { return (long)&a % 32 + a.v[4] + pad; }
static Lanes mixed(Lanes a, Lanes b) { return __builtin_shufflevector(a * b, a - b, 7, 0, 5, 2); }
static __int128 late(int a, int b, int c, int d, int e, __int128 wide, short last) { return wide * a + b + c + d + e + last; }

static double summed(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = va_arg(copy, int);
  for (; *kinds; kinds++)
    sum = sum * 2 + (*kinds == 'i' ? va_arg(list, int) : *kinds == 'd' ? va_arg(list, double) : va_arg(list, Mixed).b);
  va_end(copy);
  va_end(list);
  return sum;
}

int main(void) {
  Point p = scaled((Point){1, 2, 3}, 1.5f);
  Mixed m = swapped((Mixed){7, 9.5});
  Odd odd = {"0123456789abcdefgh"};
  Lanes lanes = mixed((Lanes){1, 2, 3, 4}, (Lanes){5, 6, 7, 9});
  __int128 wide = late(3, 1, 2, 3, 4, (__int128)5 << 70, -20);
  int (*print)(const char *, ...) = printf;
  print("%g %g %g, %ld %.2f\n", p.x, p.y, p.z, m.a, m.b);
  printf("%s %s %ld\n", marked(17, odd).text, odd.text, checked(2, (Aligned){{1, 2, 3, 4, 5}}));
  printf("%d %d %d %d, %lx %lx\n", lanes[0], lanes[1], lanes[2], lanes[3], (long)(wide >> 64), (long)wide);
  printf("%f\n", summed("iidmiiddiddddddmi", 1, 2, .5, m, 3, 4, 1.5, 2.5, 5, 1., 2., 3., 4., 5., 6., m, 6));
}
