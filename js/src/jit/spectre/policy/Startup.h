/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What happens to the |spectre.*| prefs as the engine starts.

#ifndef jit_spectre_policy_Startup_h
#define jit_spectre_policy_Startup_h

#include "jit/spectre/policy/PrefLists.h"

// These back ends do not implement the mitigations, and crash if one is on.
#if defined(JS_CODEGEN_MIPS64) || defined(JS_CODEGEN_LOONG64) || \
    defined(JS_CODEGEN_RISCV64)
#  define FOR_EACH_IMPLEMENTED_MITIGATION(_)
#else
#  define FOR_EACH_IMPLEMENTED_MITIGATION(_) FOR_EACH_SPECTRE_MITIGATION(_)
#endif

namespace js::jit::spectre {

// For the shell, before it parses --setpref: it starts with every mitigation
// off, as upstream's does, and never falls back, even if built with a browser.
void ClearMitigationPrefs();

// For JS_Init. Returns why the prefs cannot be honoured, or else seeds
// JitOptions from them and returns nullptr.
[[nodiscard]] const char* ApplyPrefs();

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_Startup_h
