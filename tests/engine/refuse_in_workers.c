// A prctl for LD_PRELOAD that works on the main thread alone.

#define _GNU_SOURCE
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int prctl(int option, long a, long b, long c, long d) {
  if (syscall(SYS_gettid) != getpid()) {
    errno = EPERM;
    return -1;
  }
  return syscall(SYS_prctl, option, a, b, c, d);
}
