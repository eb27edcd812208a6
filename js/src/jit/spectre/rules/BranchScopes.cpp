/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/BranchScopes.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

BranchScope::BranchScope(MacroAssembler& masm, Mitigation mitigation,
                         Place place)
    : outer_(masm.spectreHook),
      setsFlags_(masm),
      masm_(masm),
      mitigation_(mitigation),
      place_(place) {
  masm.spectreHook = this;
}

BranchScope::~BranchScope() { masm_.spectreHook = outer_; }

void BranchScope::afterBranch(const void* buffer, uint32_t start, uint32_t end,
                              int condition) {
  if (outer_) {
    outer_->afterBranch(buffer, start, end, condition);
  }
  onFallThrough(Assembler::Condition(condition));
}

void BranchScope::afterLabel(const void* buffer, uint32_t offset) {
  if (outer_) {
    outer_->afterLabel(buffer, offset);
  }
  onLabel();
}

}  // namespace js::jit::spectre
