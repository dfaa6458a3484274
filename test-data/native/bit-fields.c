// Runs of bit-fields that clang reads and writes as integers of over 128 bits.
#include <stdio.h>

#pragma pack(1)
struct Run {
  signed a : 29;
  unsigned b : 30;
  long long c : 63;
  signed d : 13;
  __int128 e : 100;
  unsigned f : 7;
  signed g : 31;
};

struct Run run = {-5, 7, -(1LL << 61), -4096, -3, 127, 9};

static void show(void) {
  printf("%d %u %lld %d %llx %llx %u %d\n", run.a, run.b, (long long)run.c, run.d,
         (long long)((__int128)run.e >> 64), (long long)run.e, run.f, run.g);
}

int main(void) {
  show();
  for (int i = 0; i < 5; i++) {
    run.a *= -3;
    run.b -= 5;
    run.c = run.c / -7 + i;
    run.d /= -3;
    run.e = run.e * -100003 - i;
    run.f += 50;
    run.g = i & 1 ? -run.g : run.g * 11;
    show();
  }
}
