// Labels in a table, as distances, and stored while the program runs.
#include <stdio.h>

static long interpret(const unsigned char *code) {
  static void *const table[] = {&&add, &&twice, &&repeat, &&halt};
  long value = 0, rounds = 3;
  const unsigned char *start = code;
  goto *table[*code++];
add:
  value += *code++;
  goto *table[*code++];
twice:
  value *= 2;
  goto *table[*code++];
repeat:
  if (--rounds) code = start;
  goto *table[*code++];
halt:
  return value;
}

static int by_distance(int which) {
  static const int distances[] = {&&zero - &&zero, &&one - &&zero, &&two - &&zero};
  goto *(&&zero + distances[which]);
zero: return 100;
one: return 101;
two: return 102;
}

__attribute__((noinline)) static int resume(void) {
  static void *next;
  if (next) goto *next;
  next = &&second;
  return 1;
second:
  next = &&third;
  return 2;
third:
  return 3;
}

int main(void) {
  printf("%ld\n", interpret((const unsigned char[]){0, 5, 1, 2, 3}));
  for (int step = 0; step < 3; step++) printf("%d %d\n", by_distance(step), resume());
}
