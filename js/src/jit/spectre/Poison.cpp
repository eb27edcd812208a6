/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/Poison.h"

#include "mozilla/FloatingPoint.h"

#include "jit/JitSpewer.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

CodeObserver* gCodeObserver = nullptr;

// Instructions whose last operand is in the assembler's pool of constants.
// Upstream's assembler has no such form of them.
class ConstantOperands {
  // |opcode| is in the two-byte map, after an optional |prefix|.
  template <typename Constant>
  static void emit(MacroAssembler& masm, uint8_t prefix, bool is64Bit,
                   uint8_t opcode, uint8_t reg, Constant* constant) {
    if (!constant) {
      return;
    }
    const uint8_t rex = 0x40 | is64Bit << 3 | reg >> 3 << 2;
    const uint8_t ripRelative = (reg & 7) << 3 | 5;
    const uint8_t bytes[] = {prefix, rex, 0x0f, opcode, ripRelative,
                             0,      0,   0,    0};
    size_t skip = prefix ? 0 : 1;
    masm.propagateOOM(masm.appendRawCode(bytes + skip, sizeof(bytes) - skip));
    masm.propagateOOM(constant->uses.append(X86Encoding::JmpSrc(masm.size())));
  }

 public:
  static void moveZeroIf(MacroAssembler& masm, Assembler::Condition condition,
                         Register reg) {
    JitSpew(JitSpew_Codegen, "        cmov%s zero, %s",
            X86Encoding::CCName(X86Encoding::Condition(condition)), reg.name());
    emit(masm, 0, true, X86Encoding::OP2_CMOVCC_GvEv + int(condition),
         reg.encoding(), masm.getDouble(0.0));
  }

  static void maxWithLowest(MacroAssembler& masm, FloatRegister reg,
                            bool isDouble) {
    if (isDouble) {
      emit(masm, X86Encoding::PRE_SSE_F2, false, X86Encoding::OP2_MAXSD_VsdWsd,
           reg.encoding(), masm.getDouble(mozilla::NegativeInfinity<double>()));
    } else {
      emit(masm, X86Encoding::PRE_SSE_F3, false, X86Encoding::OP2_MAXSS_VssWss,
           reg.encoding(), masm.getFloat(mozilla::NegativeInfinity<float>()));
    }
  }
};

void Poison(MacroAssembler& masm, Mitigation mitigation,
            Assembler::Condition condition, Register reg, Place place) {
  if (masm.spectrePolicy(place).closesGapsIn(mitigation)) {
    ConstantOperands::moveZeroIf(masm, condition, reg);
  }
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
                                             Register reg, Place place)
    : masm_(masm),
      outer_(masm.spectreHook),
      mitigation_(mitigation),
      reg_(reg),
      place_(place) {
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
  Poison(masm_, mitigation_, Assembler::Condition(condition), reg_, place_);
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
