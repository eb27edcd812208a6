/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Fences, retpoline and randpoline. Unlike a Policy, they hold for all code of
// the process from JS_Init on: one unprotected stub would undo them.

#ifndef jit_spectre_policy_HeavyOptions_h
#define jit_spectre_policy_HeavyOptions_h

#ifdef JS_SPECMONKEY

#  include <stdint.h>

namespace js::jit::spectre {

// The fields are named as the prefs are.
struct HeavyOptions {
  bool fences = false;
  bool fences_skip_loadless_blocks = false;
  bool fences_skip_single_load_blocks = false;
  bool fences_skip_data_invariant = false;
  bool retpoline = false;
  bool randpoline = false;
  bool direct_branches = true;
  uint32_t randpoline_slots = 0;

  bool hardensIndirectBranches() const { return retpoline || randpoline; }
  bool prefersDirectBranches() const {
    return direct_branches && hardensIndirectBranches();
  }
  bool any() const { return fences || hardensIndirectBranches(); }
};

extern HeavyOptions gHeavy;

// Returns why the prefs cannot be honoured, or else sets |gHeavy| from them and
// returns nullptr.
[[nodiscard]] const char* ApplyHeavyPrefs();

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY

#endif  // jit_spectre_policy_HeavyOptions_h
