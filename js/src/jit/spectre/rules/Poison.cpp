/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Poison.h"

#include "jit/spectre/arch/x64/Constants.h"
#include "jit/spectre/rules/Precondition.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

CodeObserver* gCodeObserver = nullptr;
Precondition gDroppedPrecondition = Precondition::None;

void Poison(MacroAssembler& masm, Mitigation mitigation,
            Assembler::Condition condition, Register reg, Place place) {
  PoisonWith(masm, mitigation, condition, 0, reg, place);
}

void Fence(MacroAssembler& masm, Mitigation mitigation, Place place) {
  if (masm.spectrePolicy(place).closesGapsIn(mitigation)) {
    masm.speculationBarrier();
  }
}

AutoFenceBranches::AutoFenceBranches(MacroAssembler& masm,
                                     Mitigation mitigation, Place place)
    : masm_(masm),
      outer_(masm.spectreHook),
      mitigation_(mitigation),
      place_(place) {
  masm.spectreHook = this;
}

AutoFenceBranches::~AutoFenceBranches() { masm_.spectreHook = outer_; }

void AutoFenceBranches::afterBranch(AssemblerX86Shared&, uint32_t start,
                                    int condition) {
  if (outer_) {
    outer_->afterBranch(masm_, start, condition);
  }
  Fence(masm_, mitigation_, place_);
}

void AutoFenceBranches::afterLabel(AssemblerX86Shared&) {
  if (outer_) {
    outer_->afterLabel(masm_);
  }
  Fence(masm_, mitigation_, place_);
}

AutoPoisonFallThrough::AutoPoisonFallThrough(MacroAssembler& masm,
                                             Mitigation mitigation,
                                             Register reg, Place place,
                                             uint64_t value)
    : masm_(masm),
      outer_(masm.spectreHook),
      mitigation_(mitigation),
      reg_(reg),
      place_(place),
      value_(value) {
  masm.spectreHook = this;
}

AutoPoisonFallThrough::~AutoPoisonFallThrough() { masm_.spectreHook = outer_; }

// Where a branch rightly falls through its condition is false, so the move does
// nothing, whatever the branch is for.
void AutoPoisonFallThrough::afterBranch(AssemblerX86Shared&, uint32_t start,
                                        int condition) {
  if (outer_) {
    outer_->afterBranch(masm_, start, condition);
  }
  PoisonWith(masm_, mitigation_, Assembler::Condition(condition), value_, reg_,
             place_);
}

void AutoPoisonFallThrough::afterLabel(AssemblerX86Shared&) {
  if (outer_) {
    outer_->afterLabel(masm_);
  }
}

AutoMatchFallsThrough::AutoMatchFallsThrough(MacroAssembler& masm,
                                             Assembler::Condition* condition,
                                             Label** label)
    : masm_(masm) {
  if (*condition == Assembler::Equal &&
      masm.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    onMatch_ = *label;
    *label = &onMismatch_;
    *condition = Assembler::NotEqual;
  }
}

AutoMatchFallsThrough::~AutoMatchFallsThrough() {
  if (onMatch_) {
    masm_.jump(onMatch_);
    masm_.bind(&onMismatch_);
  }
}

void PoisonNaN(MacroAssembler& masm, FloatRegister reg, bool isDouble) {
  if (masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    ConstantOperands::maxWithLowest(masm, reg, isDouble);
  }
}

// Why it is safe on a mispredicted path: |maxsd| yields its second operand if
// the first is a NaN, so -Infinity is what wrongly takes the branch. Any other
// value, either zero included, passes unchanged. It writes no flags.
bool TryCanonicalizeNaN(MacroAssembler& masm, FloatRegister reg,
                        bool isDouble) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  Label done;
  isDouble ? masm.vucomisd(reg, reg) : masm.vucomiss(reg, reg);
  ConstantOperands::maxWithLowest(masm, reg, isDouble);
  masm.j(Assembler::NoParity, &done);
  if (isDouble) {
    masm.loadConstantDouble(JS::GenericNaN(), reg);
  } else {
    masm.loadConstantFloat32(float(JS::GenericNaN()), reg);
  }
  masm.bind(&done);
  return true;
}

}  // namespace js::jit::spectre
