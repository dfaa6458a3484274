// Every way in which a thread can end.
#include <pthread.h>
#include <stdio.h>
#include <threads.h>
#include <unistd.h>

static pthread_key_t key;
static pthread_barrier_t started;

static void say(void *text) { puts(text); }
static void *returning(void *number) { pthread_setspecific(key, "key"); return number; }
static int standard(void *number) { thrd_exit((long)number); }
static void *last(void *unused) { usleep(10000), puts("last"); return 0; }

static void *exiting(void *number) {
  pthread_cleanup_push(say, "exit");
  pthread_exit(number);
  pthread_cleanup_pop(0);
}

static void *waiting(void *unused) {
  pthread_cleanup_push(say, "cancel");
  pthread_barrier_wait(&started);
  for (;;) sleep(100);
  pthread_cleanup_pop(0);
}

int main(void) {
  pthread_t thread;
  void *result;
  pthread_key_create(&key, say), pthread_barrier_init(&started, 0, 2);
  pthread_create(&thread, 0, returning, (void *)1), pthread_join(thread, &result);
  printf("%ld\n", (long)result);
  pthread_create(&thread, 0, exiting, (void *)2), pthread_join(thread, &result);
  printf("%ld\n", (long)result);
  pthread_create(&thread, 0, waiting, 0), pthread_barrier_wait(&started);
  pthread_cancel(thread), pthread_join(thread, &result);
  printf("%d\n", result == PTHREAD_CANCELED);
  int status;
  thrd_create(&thread, standard, (void *)4), thrd_join(thread, &status);
  printf("%d\n", status);
  pthread_create(&thread, 0, last, 0);
  pthread_exit(0);
}
