#include <stdio.h>
#include <time.h>

// Runs a job five times, and prints its name, its checksum and its least time in nanoseconds.
static void time_job(const char *name, long (*job)(const char *), const char *text) {
  long checksum = 0, least = -1;
  for (int round = 0; round < 5; round++) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    checksum = job(text);
    clock_gettime(CLOCK_MONOTONIC, &end);
    long taken = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    if (least < 0 || taken < least) least = taken;
  }
  printf("%s %ld %ld\n", name, checksum, least);
}
