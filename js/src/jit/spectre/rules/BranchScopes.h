/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Scopes that harden all the branches which upstream's code emits within them.

#ifndef jit_spectre_rules_BranchScopes_h
#define jit_spectre_rules_BranchScopes_h

#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Attributes.h"

namespace js::jit::spectre {

// Gets each branch and label of |masm| for as long as it lives, after the hooks
// that were there before it.
class MOZ_RAII BranchScope : public BranchHook {
  BranchHook* const outer_;
  arch::AutoBranchesSetFlags setsFlags_;

  void afterBranch(const void* buffer, uint32_t start, uint32_t end,
                   int condition) final;
  void afterLabel(const void* buffer, uint32_t offset) final;

 protected:
  MacroAssembler& masm_;
  const Mitigation mitigation_;
  const Place place_;

  BranchScope(MacroAssembler& masm, Mitigation mitigation, Place place);
  ~BranchScope();

  virtual void onFallThrough(Assembler::Condition condition) = 0;
  virtual void onLabel() {}
};

// Both edges of every conditional branch begin with a fence.
class MOZ_RAII AutoFenceBranches final : public BranchScope {
  void onFallThrough(Assembler::Condition) override { onLabel(); }
  void onLabel() override { Fence(masm_, mitigation_, place_); }

 public:
  AutoFenceBranches(MacroAssembler& masm, Mitigation mitigation,
                    Place place = Place())
      : BranchScope(masm, mitigation, place) {}
};

// A conditional branch that wrongly falls through sets |reg| to |value|. Edges
// that are taken get nothing, so they must all lead to failure.
class MOZ_RAII AutoPoisonFallThrough final : public BranchScope {
  const Register reg_;
  const uint64_t value_;

  // Where a branch rightly falls through its condition is false, so the move
  // does nothing, whatever the branch is for.
  void onFallThrough(Assembler::Condition condition) override {
    PoisonWith(masm_, mitigation_, condition, value_, reg_, place_);
  }

 public:
  AutoPoisonFallThrough(MacroAssembler& masm, Mitigation mitigation,
                        Register reg, Place place = Place(), uint64_t value = 0)
      : BranchScope(masm, mitigation, place), reg_(reg), value_(value) {}
};

}  // namespace js::jit::spectre

#  define SPECTRE_FENCE_BRANCHES(masm, mitigation)     \
    js::jit::spectre::AutoFenceBranches spectreFences( \
        masm, js::jit::spectre::Mitigation::mitigation)
#  define SPECTRE_POISON_FALL_THROUGH(masm, mitigation, reg)    \
    js::jit::spectre::AutoPoisonFallThrough spectrePoison##reg( \
        masm, js::jit::spectre::Mitigation::mitigation, reg)

#else
#  define SPECTRE_FENCE_BRANCHES(...) (void)0
#  define SPECTRE_POISON_FALL_THROUGH(...) (void)0
#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_BranchScopes_h
