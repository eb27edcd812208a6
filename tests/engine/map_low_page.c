// For LD_PRELOAD: maps the last page below 128 KiB, with LOW_PAGE as its
// protection, before the program starts.

#include <stdlib.h>
#include <sys/mman.h>

__attribute__((constructor)) static void mapLowPage(void) {
  void* page = (void*)(124 * 1024);
  if (mmap(page, 4096, atoi(getenv("LOW_PAGE")),
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != page) {
    abort();
  }
}
