// Handlers interrupt the program's own thread, and may jump out of it or end it.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static sigjmp_buf out;
static volatile int count;

static void note(int signal) { count += signal; }
static void jump(int signal) { siglongjmp(out, signal); }
static void leave(int signal) { printf("leaving on %d\n", signal), exit(0); }

int main(void) {
  printf("%d", signal(SIGUSR1, note) == SIG_DFL);
  raise(SIGUSR1), kill(getpid(), SIGUSR1);
  printf(" %d %d\n", signal(SIGUSR1, SIG_IGN) == note, count);
  raise(SIGUSR1), raise(SIGCHLD);

  struct sigaction once = {.sa_handler = note, .sa_flags = SA_RESETHAND}, after;
  sigset_t set;
  sigemptyset(&set), sigaddset(&set, SIGUSR2), sigprocmask(SIG_BLOCK, &set, 0);
  sigaction(SIGUSR2, &once, 0), raise(SIGUSR2);
  printf("%d", count);
  sigprocmask(SIG_UNBLOCK, &set, 0), sigaction(SIGUSR2, 0, &after);
  printf(" %d %d\n", count, after.sa_handler == SIG_DFL);

  signal(SIGALRM, jump), signal(SIGSEGV, jump);
  int caught = sigsetjmp(out, 1);
  printf("caught %d\n", caught);
  if (caught == 0) ualarm(1000, 0), sleep(100);
  if (caught == SIGALRM) *(volatile int *)8 = 0;

  signal(SIGABRT, leave);
  abort();
}
