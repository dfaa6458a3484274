// Each thread has its own copy, which starts afresh and is destroyed when the thread or the program ends.
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

static int shared = 5;
thread_local int counter = 10;
thread_local int *pointer = &shared;
alignas(256) thread_local char aligned[3000];

struct Named {
  const char *name = "unnamed";
  ~Named() { std::printf("%s ends at %d\n", name, counter); }
};
thread_local Named named;

static pthread_key_t key;
static void late(void *) { std::printf("the key's destructor sees %d\n", counter); }
static void handler() { std::puts("exit handler"); }

static void *work(void *name) {
  named.name = (const char *)name;
  char *volatile address = aligned;
  std::printf("%s starts at %d %d %d %d\n", named.name, counter, *pointer, aligned[2999], int((long)address % 256));
  counter += named.name[0];
  aligned[2999] = 1;
  pthread_setspecific(key, name);
  return nullptr;
}

int main() {
  pthread_key_create(&key, late);
  std::atexit(handler);
  named.name = "main";
  counter++;
  for (int index = 0; index < 2; index++) {
    pthread_t thread;
    pthread_create(&thread, nullptr, work, (void *)(index ? "b" : "a"));
    pthread_join(thread, nullptr);
  }
}
