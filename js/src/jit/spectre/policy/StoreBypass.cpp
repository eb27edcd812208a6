/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Invariant: with |spectre.ssbd|, no thread gets a JSContext until the kernel
// has confirmed that its loads cannot run ahead of earlier stores, or the
// refusal is on record for the read-back (Fallback.h).
//
// Script runs only on a thread that has a JSContext, so JS_NewContext covers
// workers too, including those on threads older than the first context, which
// inherit nothing from it.

#include "jit/spectre/policy/StoreBypass.h"

#include <atomic>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#ifdef XP_LINUX
#  include <sys/prctl.h>
#endif

#include "jit/spectre/policy/Fallback.h"
#include "js/Prefs.h"

namespace js::jit::spectre {

#ifdef XP_LINUX

// prctl is variadic, and the kernel and the sandbox compare all 64 bits.
static int ControlStoreBypass(int option, unsigned long setting) {
  unsigned long control = PR_SPEC_STORE_BYPASS;
  return prctl(option, control, setting, 0UL, 0UL);
}

// Set once SSBD has been asked for on a CPU that needs none.
static std::atomic<bool> sIsNotAffected = false;

// A filter that fakes success yields the same zero, so there must be a second
// sign: the error that x86 kernels give such a CPU, or the kernel's own words.
static bool IsNotAffected(int errorOfRequest) {
  if (ControlStoreBypass(PR_GET_SPECULATION_CTRL, 0) != PR_SPEC_NOT_AFFECTED) {
    return false;
  }
  if (errorOfRequest == ENXIO) {
    return true;
  }
  char words[16] = {};
  if (FILE* file = fopen(
          "/sys/devices/system/cpu/vulnerabilities/spec_store_bypass", "re")) {
    (void)!fgets(words, sizeof(words), file);
    fclose(file);
  }
  return !strcmp(words, "Not affected\n");
}

bool IsStoreBypassDisabled() {
  if (sIsNotAffected) {
    return true;
  }
  int state = ControlStoreBypass(PR_GET_SPECULATION_CTRL, 0);
  return state > 0 && (state & (PR_SPEC_DISABLE | PR_SPEC_FORCE_DISABLE |
                                PR_SPEC_DISABLE_NOEXEC));
}

// Returns why SSBD is not in force, or nullptr.
static const char* DisableStoreBypass() {
  int result = ControlStoreBypass(PR_SET_SPECULATION_CTRL, PR_SPEC_DISABLE);
  int error = errno;

  // The read-back decides: a kernel that forces SSBD on everyone fails the
  // request, and a sandbox may claim success without passing it on.
  if (IsStoreBypassDisabled()) {
    return nullptr;
  }
  if (IsNotAffected(result == 0 ? 0 : error)) {
    sIsNotAffected = true;
    return nullptr;
  }
  return result == 0 ? "it reads back as off" : strerror(error);
}

#else

bool IsStoreBypassDisabled() { return false; }

static const char* DisableStoreBypass() { return "only Linux offers it"; }

#endif

bool ApplyStoreBypassPref() {
  if (!JS::Prefs::spectre_ssbd()) {
    return true;
  }
  const char* reason = DisableStoreBypass();
  if (reason) {
    fprintf(stderr,
            "spectre.ssbd: the kernel refused Speculative Store Bypass Disable "
            "(%s); see Speculation_Store_Bypass in /proc/self/status, or leave "
            "the pref at false\n",
            reason);
  }
  if (reason && gFallback.isAllowed) {
    gFallback.lacksSsbd = true;
    return true;
  }
  return !reason;
}

}  // namespace js::jit::spectre
