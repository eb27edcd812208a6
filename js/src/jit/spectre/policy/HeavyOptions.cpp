/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/policy/HeavyOptions.h"

#include <bit>

#include "jit/spectre/arch/Primitives.h"
#include "jit/spectre/policy/PrefLists.h"
#include "js/Prefs.h"

namespace js::jit::spectre {

HeavyOptions gHeavy;

static const char* Refuse(const HeavyOptions& options) {
#define REFUSE(name)                                                       \
  if (options.name && !options.fences) {                                   \
    return "spectre." #name                                                \
           " only relaxes spectre.fences, which is off; set that too, or " \
           "drop this one";                                                \
  }
  FOR_EACH_SPECTRE_RELAXATION(REFUSE)
#undef REFUSE

  uint32_t slots = options.randpoline_slots;
  if (!std::has_single_bit(slots) || slots < 2 || slots > 1 << 20) {
    return "spectre.randpoline_slots must be a power of two from 2 to 1048576";
  }
  if (options.retpoline && options.randpoline) {
    return "spectre.retpoline and spectre.randpoline each replace every "
           "indirect branch; drop one of them";
  }
  if (options.any() && JS::Prefs::spectre_upstream_codegen()) {
    return "spectre.upstream_codegen cannot be combined with spectre.fences, "
           "spectre.retpoline or spectre.randpoline, as upstream emits none "
           "of them; drop one side";
  }
#ifdef JS_SPECMONKEY_X64
  if (options.retpoline && arch::HasShadowStack()) {
    return "spectre.retpoline rewrites return addresses, which this process's "
           "shadow stack forbids; use spectre.randpoline, or turn the shadow "
           "stack off";
  }
#else
  if (options.any()) {
    return "spectre.fences, spectre.retpoline and spectre.randpoline need the "
           "x86-64 JIT on Linux; leave them at false";
  }
#endif
  return nullptr;
}

const char* ApplyHeavyPrefs() {
  HeavyOptions options;
#define READ(name) options.name = JS::Prefs::spectre_##name();
  FOR_EACH_SPECTRE_HEAVY_SWITCH(READ)
  READ(randpoline_slots)
#undef READ
  if (const char* reason = Refuse(options)) {
    return reason;
  }
  gHeavy = options;
  return nullptr;
}

}  // namespace js::jit::spectre
