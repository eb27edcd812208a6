/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What happens to the |spectre.*| prefs as the engine starts.

#ifndef jit_spectre_Startup_h
#define jit_spectre_Startup_h

namespace js::jit::spectre {

// For the shell, before it parses --setpref: it starts with every mitigation
// off, even when it is built along with a browser whose defaults differ.
void ClearMitigationPrefs();

// For JS_Init. Returns why the prefs cannot be honoured, or else seeds
// JitOptions from them and returns nullptr.
[[nodiscard]] const char* ApplyPrefs();

}  // namespace js::jit::spectre

#endif  // jit_spectre_Startup_h
