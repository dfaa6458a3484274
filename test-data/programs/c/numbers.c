// Wide and odd integers, conversions, bit fields, atomics, initialisers and `printf`'s formats.
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

static struct { int low : 5; unsigned high : 19; } fields = {-3, 70000};
static short table[6] = {1, -2, 3};
static struct { const char *name; short *place; } entries[] = {{"second", table + 1}, {"last", &table[5]}};
static _Atomic int counter = 5;
static _Atomic float total = 1;

static int classify(long key) {
  switch (key) {
  case -1: return 10;
  case 1: case 2: case 3: return 20;
  case 4: return 30;
  case 1L << 40: return 40;
  default: return 50;
  }
}

int main(int count, char **arguments) {
  unsigned __int128 big = ((unsigned __int128)count << 100) + 12345;
  _BitInt(37) odd = -count * 68719476735wb;
  int product, expected = 8;
  long numbers[count + 3];
  for (int i = 0; i < count + 3; i++) numbers[i] = classify(i - 1) + classify((long)i << 40);
  printf("%lu %lu %ld %g\n", (long)(big / 1000003), (long)(big % 77777), (long)((__int128)-big / big), (double)big);
  printf("%ld %ld %lu\n", (long)(odd / 3), (long)(odd >> 30), (long)((unsigned __int128)(1e30 * count) >> 64));
  printf("%ld %ld %ld %ld\n", numbers[0], numbers[1], numbers[2], numbers[3]);
  fields.low -= 14, fields.high *= 9;
  printf("%d %u %s %d\n", fields.low, fields.high, entries[count].name, *entries[0].place);
  printf("%d %d %d %x\n", __builtin_mul_overflow(count << 30, 2, &product), __builtin_clz(count), __builtin_popcountl(-count), __builtin_bswap32(count));
  counter += 3, total += 0.5f;
  printf("%d", atomic_compare_exchange_strong(&counter, &expected, 11));
  printf(" %d %g\n", atomic_fetch_or(&counter, 4) + counter, (float)total);
  printf("%d%d%d %g %g %g\n", !!isnan(count * NAN), !!isinf(count * 1e308), isnormal(count * 1e-320), fmod(7.5, count + 1), floor(-1.5 * count), sqrt(count + 1));
  printf("[%5d|%-5d|%05d|%+.3d|%#x|%hhd|%*s|%.2s|%c|%e|%8.3f|%g|%g|%%]\n", 42, 42, -42, 7, 255, 300, 4, "ab", "xyz", 'q', 12345.678, -2.0005, 1e-5, 1e6);
}
