/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// A poison after a branch protects the fall-through. So a test of an object
// that is asked to jump on a match becomes one that jumps on a mismatch, over a
// jump to the caller's label.

#ifndef jit_spectre_rules_MatchFallsThrough_h
#define jit_spectre_rules_MatchFallsThrough_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Attributes.h"

#  include "jit/MacroAssembler.h"

namespace js::jit::spectre {

class MOZ_RAII AutoMatchFallsThrough {
  MacroAssembler& masm_;
  Label* onMatch_ = nullptr;
  Label onMismatch_;

  bool invert(Label** label);

 public:
  AutoMatchFallsThrough(MacroAssembler& masm, Assembler::Condition* condition,
                        Label** label);
  AutoMatchFallsThrough(MacroAssembler& masm, bool* jumpsOnMatch,
                        Label** label);
  ~AutoMatchFallsThrough();
};

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_MatchFallsThrough_h
