/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/MatchFallsThrough.h"

#include "jit/spectre/observer/Sites.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

bool AutoMatchFallsThrough::invert(Label** label) {
  if (!BeginSite(masm_, Mitigation::Object)) {
    return false;
  }
  onMatch_ = *label;
  *label = &onMismatch_;
  return true;
}

AutoMatchFallsThrough::AutoMatchFallsThrough(MacroAssembler& masm,
                                             Assembler::Condition* condition,
                                             Label** label)
    : masm_(masm) {
  if (*condition == Assembler::Equal && invert(label)) {
    *condition = Assembler::NotEqual;
  }
}

AutoMatchFallsThrough::AutoMatchFallsThrough(MacroAssembler& masm,
                                             bool* jumpsOnMatch, Label** label)
    : masm_(masm) {
  if (*jumpsOnMatch && invert(label)) {
    *jumpsOnMatch = false;
  }
}

AutoMatchFallsThrough::~AutoMatchFallsThrough() {
  if (onMatch_) {
    masm_.jump(onMatch_);
    masm_.bind(&onMismatch_);
  }
}

}  // namespace js::jit::spectre
