// A prctl for LD_PRELOAD that answers as x86 Linux does on a CPU without store
// bypass.

#define _GNU_SOURCE
#include <errno.h>
#include <linux/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int prctl(int option, long a, long b, long c, long d) {
  if (option == PR_GET_SPECULATION_CTRL) {
    return PR_SPEC_NOT_AFFECTED;
  }
  if (option == PR_SET_SPECULATION_CTRL) {
    errno = ENXIO;
    return -1;
  }
  return syscall(SYS_prctl, option, a, b, c, d);
}
