/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/policy/LowMemory.h"

#if defined(JS_SPECMONKEY_CODEGEN) && defined(XP_LINUX)
#  include <errno.h>
#  include <sys/mman.h>
#  include <unistd.h>
#endif

namespace js::jit::spectre {

#if defined(JS_SPECMONKEY_CODEGEN) && defined(XP_LINUX)

// The kernel reads the path, and so answers where a load would crash.
static bool IsReadable(uintptr_t page) {
  return access(reinterpret_cast<char*>(page + 1), F_OK) == 0 ||
         errno != EFAULT;
}

// The kernel refuses the pages below vm.mmap_min_addr to everyone else too. One
// that is older than MAP_FIXED_NOREPLACE takes the address for a hint.
static void TryReserve(uintptr_t page, size_t size) {
  constexpr int FixedNoReplace = 0x100000;
  void* wanted = reinterpret_cast<void*>(page);
  void* got = mmap(wanted, size, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | FixedNoReplace, -1, 0);
  if (got != MAP_FAILED && got != wanted) {
    munmap(got, size);
  }
}

const char* ReserveLowMemory() {
  size_t pageSize = sysconf(_SC_PAGESIZE);
  bool isAnyReadable = false;
  for (uintptr_t page = 0; page < NullOffsetLimit; page += pageSize) {
    TryReserve(page, pageSize);
    isAnyReadable |= IsReadable(page);
  }
  return isAnyReadable
             ? "the Spectre mitigations need the lowest 128 KiB of the address "
               "space to be unmapped, and this process has memory there; map "
               "it higher, or turn the mitigations off"
             : nullptr;
}

#else

const char* ReserveLowMemory() { return nullptr; }

#endif

}  // namespace js::jit::spectre
