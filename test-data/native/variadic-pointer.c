// Variadic calls through pointers, to native and to compiled code, with and without stack arguments.
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

static int forward(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  int count = vprintf(format, rest);
  va_end(rest);
  return count;
}

int main(void) {
  int (*volatile printers[])(const char *, ...) = {printf, dlsym(0, "printf"), forward};
  for (int i = 0; i < 3; i++) {
    printers[i]("%.1f\n", 0.5);
    printers[i]("%d %d %d %d %d %d %d %.1f %s\n", 1, 2, 3, 4, 5, 6, 7, 8.5, "nine");
  }
  printf("%d %d %d %d %d %d %d %d\n", 1, 2, 3, 4, 5, 6, 7, 8);
}
