/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What becomes of a pref that cannot be honoured. The shell and the library
// refuse to start. A browser that did so would lock its user out of
// about:config, so it runs on, and the read-back tells what it gave up.

#ifndef jit_spectre_policy_Fallback_h
#define jit_spectre_policy_Fallback_h

#include <atomic>

namespace js::jit::spectre {

struct Fallback {
  // Written before JS_Init.
#ifdef JS_STANDALONE
  bool isAllowed = false;
#else
  bool isAllowed = true;
#endif

  // Why the prefs were not taken as they were, or nullptr. Written in JS_Init.
  const char* prefsRefusal = nullptr;

  // Whether any thread runs script without the SSBD that it asked for.
  std::atomic<bool> lacksSsbd = false;
};

extern Fallback gFallback;

// Resets prefs, those that protect least first, until |refuse| returns nullptr.
void FallBack(const char* (*refuse)());

}  // namespace js::jit::spectre

#endif  // jit_spectre_policy_Fallback_h
