/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The primitives that close upstream's gaps. Each emits nothing unless its
// mitigation is on and |spectre.upstream_codegen| is off.

#ifndef jit_spectre_rules_Poison_h
#define jit_spectre_rules_Poison_h

#include "jit/MacroAssembler.h"
#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_X64

#  include "mozilla/Attributes.h"

namespace js::jit::spectre {

// What a pointer to a buffer is poisoned with, since null plus a large index
// can be mapped. With any 32-bit index and scale it stays non-canonical. Some
// CPUs look up only the low 48 bits of such an address, and those lie in a hole
// of the kernel's half.
constexpr uint64_t PoisonedBuffer = 0x8000'8400'0000'0000;

// Zeroes |reg| if the flags say |condition|. It needs no other register and
// keeps the flags. Put it where |condition| never holds on the right path.
// A pointer that may get an offset of NullOffsetLimit or more needs
// SPECTRE_POISON_BUFFER instead.
void Poison(MacroAssembler& masm, Mitigation mitigation,
            Assembler::Condition condition, Register reg,
            Place place = Place());

// Nothing after this runs until all earlier branches are resolved.
void Fence(MacroAssembler& masm, Mitigation mitigation, Place place = Place());

// While it lives, both edges of every conditional branch begin with a fence.
class MOZ_RAII AutoFenceBranches final : public BranchHook {
  MacroAssembler& masm_;
  BranchHook* const outer_;
  const Mitigation mitigation_;
  const Place place_;

  void afterBranch(AssemblerX86Shared&, uint32_t start, int condition) override;
  void afterLabel(AssemblerX86Shared&) override;

 public:
  AutoFenceBranches(MacroAssembler& masm, Mitigation mitigation,
                    Place place = Place());
  ~AutoFenceBranches();
};

// While it lives, a conditional branch that wrongly falls through sets |reg| to
// |value|. Edges that are taken get nothing, so they must all lead to failure.
class MOZ_RAII AutoPoisonFallThrough final : public BranchHook {
  MacroAssembler& masm_;
  BranchHook* const outer_;
  const Mitigation mitigation_;
  const Register reg_;
  const Place place_;
  const uint64_t value_;

  void afterBranch(AssemblerX86Shared&, uint32_t start, int condition) override;
  void afterLabel(AssemblerX86Shared&) override;

 public:
  AutoPoisonFallThrough(MacroAssembler& masm, Mitigation mitigation,
                        Register reg, Place place = Place(),
                        uint64_t value = 0);
  ~AutoPoisonFallThrough();
};

// Upstream's class and shape guards poison after their branch, which protects
// the fall-through. So one that is asked to jump on a match becomes one that
// jumps on a mismatch, over a jump to the caller's label.
class MOZ_RAII AutoMatchFallsThrough {
  MacroAssembler& masm_;
  Label* onMatch_ = nullptr;
  Label onMismatch_;

 public:
  AutoMatchFallsThrough(MacroAssembler& masm, Assembler::Condition* condition,
                        Label** label);
  ~AutoMatchFallsThrough();
};

// Replaces any NaN in |reg| with the canonical one, such that no other NaN gets
// past on a mispredicted path either. False if upstream's form is to be used.
[[nodiscard]] bool TryCanonicalizeNaN(MacroAssembler& masm, FloatRegister reg,
                                      bool isDouble);

// For a |reg| that holds a NaN only on a wrong path, which gets -Infinity.
void PoisonNaN(MacroAssembler& masm, FloatRegister reg, bool isDouble);

}  // namespace js::jit::spectre

#  define SPECTRE_POISON(masm, mitigation, condition, reg)                   \
    js::jit::spectre::Poison(masm, js::jit::spectre::Mitigation::mitigation, \
                             condition, reg)
#  define SPECTRE_FENCE(masm, mitigation) \
    js::jit::spectre::Fence(masm, js::jit::spectre::Mitigation::mitigation)
#  define SPECTRE_FENCE_BRANCHES(masm, mitigation)     \
    js::jit::spectre::AutoFenceBranches spectreFences( \
        masm, js::jit::spectre::Mitigation::mitigation)
#  define SPECTRE_POISON_FALL_THROUGH(masm, mitigation, reg)    \
    js::jit::spectre::AutoPoisonFallThrough spectrePoison##reg( \
        masm, js::jit::spectre::Mitigation::mitigation, reg)

#else
#  define SPECTRE_POISON(...) (void)0
#  define SPECTRE_FENCE(...) (void)0
#  define SPECTRE_FENCE_BRANCHES(...) (void)0
#  define SPECTRE_POISON_FALL_THROUGH(...) (void)0
#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Poison_h
