// For LD_PRELOAD. A worker's thread makes each prctl call that TRY_PRCTLS
// lists, and is named for the answers, since it may write to no file: after a
// '?', each call has 'n' if the sandbox refused it, and otherwise 'y'.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

int pthread_setname_np(pthread_t thread, const char* name) {
  char answers[16] = "?";
  if (strcmp(name, "DOM Worker") == 0) {
    char* calls = getenv("TRY_PRCTLS");
    for (size_t i = 1; *calls && i < sizeof answers - 1; i++) {
      unsigned long option = strtoul(calls, &calls, 10);
      unsigned long control = strtoul(calls, &calls, 10);
      unsigned long setting = strtoul(calls, &calls, 10);
      // The kernel has other errors for a control that it lacks.
      int result = prctl(option, control, setting, 0UL, 0UL);
      answers[i] = result == -1 && errno == ENOSYS ? 'n' : 'y';
    }
    name = answers;
  }
  int (*setName)(pthread_t, const char*) = dlsym(RTLD_NEXT, __func__);
  return setName(thread, name);
}
