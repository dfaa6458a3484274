// Locals that are live together keep their own room, however the control flow is laid out.
#include <stdio.h>
#include <string.h>

#define LOCAL(name, size, fill) char name[size]; memset(name, fill, size)
#define CHECK(name, fill) wrong += differs(name, sizeof name, fill)
static int wrong;

static int differs(const char *bytes, int count, int fill) {
  while (count--) if (bytes[count] != fill) return 1;
  return 0;
}

static void walk(int n) {
  LOCAL(outer, 100, 1);
  for (int i = 0; i < n; i++) {
    LOCAL(each, 200, 2);
    if (i % 3 == 0) { LOCAL(first, 300, 3); CHECK(each, 2); CHECK(first, 3); continue; }
    for (int j = 0; j < i; j++) {
      LOCAL(inner, 50, 4);
      if (j == 5) goto done;
      { _Alignas(128) LOCAL(aligned, 40, 5); CHECK(aligned, 5); wrong += (long)aligned % 128; }
      CHECK(inner, 4);
    }
    { LOCAL(second, 300, 6); CHECK(second, 6); }
    CHECK(each, 2);
  }
done:
  { LOCAL(last, 400, 7); CHECK(outer, 1); CHECK(last, 7); }
}

int main(void) {
  walk(2), walk(20);
  printf("%d\n", wrong);
}
