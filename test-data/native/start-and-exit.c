// What constructors are given, and the order of all that runs at the end.
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static void early(void) { puts("added by a constructor"); }
static void late(void) { puts("added by a handler"); }
static void adding(void) { puts("adding"), atexit(late); }
static void with_status(int status, void *text) { printf("%s %d\n", (char *)text, status); }
static void quick(void) { write(1, "quick\n", 6); }

__attribute__((constructor)) static void construct(int argc, char **argv, char **envp) {
  printf("constructor %d %d %d\n", argc, argv[argc] == 0, envp == environ);
  atexit(early);
}
__attribute__((destructor(101))) static void last(void) { puts("last destructor"); }
__attribute__((destructor(200))) static void first(void) { puts("first destructor"); }

static void report_child(void) {
  int status;
  wait(&status);
  printf("child %d %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1, WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  fflush(stdout);
}

int main(int argc) {
  at_quick_exit(quick), on_exit(with_status, "status"), atexit(adding);
  fflush(stdout);
  if (!fork()) puts("lost"), quick_exit(3);
  report_child();
  if (!fork()) close(2), error(4, 0, "%d", argc);
  report_child();
  if (!fork()) abort();
  report_child();
  if (!fork()) *(volatile int *)8 = 0;
  report_child();
  if (!fork()) execl("/bin/sh", "sh", "-c", "exit $#", "1", "2", "3", "4", "5", "6", (char *)0);
  report_child();
  return 0;
}
