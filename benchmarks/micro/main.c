// Runs the kernels of kernels.S on request, while the harness reads the clock.
//
// Usage: micro MARKER PLACEMENT_SEED. It prints the steps in a turn of each
// kernel, then answers each line "KERNEL TURNS" once it has run that.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels.h"

enum { kPageSize = 4096, kCodeAlignment = 16 };

struct Kernel {
  const char* name;
  uint64_t offset;
  uint64_t steps;
};

typedef void Code(uint64_t turns, void* ring);

// The table ends with a null name.
extern const struct Kernel kernel_table[];
extern const char kernels_begin[], kernels_end[];

static _Noreturn void fail(const char* what) {
  perror(what);
  exit(1);
}

// A new place in each process turns a lucky alignment into noise.
static char* place_code(unsigned long seed) {
  size_t size = kernels_end - kernels_begin;
  char* pages = mmap(NULL, size + kPageSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail("mmap");
  }
  char* code = pages + seed * kCodeAlignment % kPageSize;
  memcpy(code, kernels_begin, size);
  if (mprotect(pages, size + kPageSize, PROT_READ | PROT_EXEC)) {
    fail("mprotect");
  }
  return code;
}

static void greet(const char* marker) {
  printf("%s{\"steps\": {", marker);
  for (const struct Kernel* kernel = kernel_table; kernel->name; kernel++) {
    printf("%s\"%s\": %lu", kernel == kernel_table ? "" : ", ", kernel->name,
           kernel->steps);
  }
  puts("}}");
}

static const struct Kernel* find(const char* name) {
  for (const struct Kernel* kernel = kernel_table; kernel->name; kernel++) {
    if (!strcmp(kernel->name, name)) {
      return kernel;
    }
  }
  fprintf(stderr, "There is no kernel %s.\n", name);
  exit(1);
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("Usage: micro MARKER PLACEMENT_SEED\n", stderr);
    return 2;
  }
  static _Alignas(NODE_SIZE) void* ring[NODE_SIZE / sizeof(void*)];
  ring[NODE_NEXT / sizeof(void*)] = ring;
  char* code = place_code(strtoul(argv[2], NULL, 10));

  setlinebuf(stdout);
  greet(argv[1]);
  char name[64];
  uint64_t turns;
  while (scanf("%63s %lu", name, &turns) == 2) {
    ((Code*)(code + find(name)->offset))(turns, ring);
    printf("%s{}\n", argv[1]);
  }
  return 0;
}
