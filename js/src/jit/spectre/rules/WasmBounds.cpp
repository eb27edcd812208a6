/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Invariant: the index that reaches a wasm access is below its limit or zero,
// whichever way the check was predicted.
//
//   upstream                     ours, in Ion         ours, in the baseline
//     cmp   index, limit           cmp    index, limit    cmp    index, limit
//     jb    ok                     jae    trap            cmovae index, zero
//     cmovb index, limit           cmovae index, zero     jb     ok
//     ud2                                                 ud2
//   ok:                                                 ok:
//
// Why it is safe on a mispredicted path: the move lies on every path from the
// compare to the access. A trap never resumes, so it does not miss the index.
// Zero and not the limit, since a table or an array has no guard page after it.

#include "jit/spectre/rules/WasmBounds.h"

#include "jit/CodeGenerator.h"
#include "jit/MIR-wasm.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit {

bool spectre::TryBranchAndMaskWasmIndex(MacroAssembler& masm,
                                        Assembler::Condition condition,
                                        Register index, Label* label) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    return false;
  }
  // Asm.js jumps over an access that is out of bounds, and keeps its index.
  if (condition == Assembler::AboveOrEqual) {
    masm.j(condition, label);
  }
  SPECTRE_POISON(masm, Index, Assembler::AboveOrEqual, index);
  if (condition != Assembler::AboveOrEqual) {
    masm.j(condition, label);
  }
  return true;
}

spectre::AutoFenceWasmCast::AutoFenceWasmCast(MacroAssembler& masm,
                                              bool* jumpsOnSuccess,
                                              Label** label)
    : masm_(masm) {
  if (*jumpsOnSuccess &&
      masm.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    onSuccess_ = *label;
    *label = &onFailure_;
    *jumpsOnSuccess = false;
  }
}

spectre::AutoFenceWasmCast::~AutoFenceWasmCast() {
  SPECTRE_FENCE(masm_, Object);
  if (onSuccess_) {
    masm_.jump(onSuccess_);
    masm_.bind(&onFailure_);
  }
}

bool CodeGenerator::tryEmitWasmBoundsCheck(LInstruction* lir) {
  if (!masm.spectrePolicy().closesGapsIn(spectre::Mitigation::Index)) {
    return false;
  }
  const MWasmBoundsCheck* mir = lir->mirRaw()->toWasmBoundsCheck();

  // The result is the index, in the same register.
  Register index = ToRegister(lir->getDef(0));
  auto compareWith = [&](auto limit) {
    mir->type() == MIRType::Int32 ? masm.cmp32(index, limit)
                                  : masm.cmpPtr(index, limit);
  };
  auto compareWithField = [&](auto* check) {
    compareWith(Operand(ToRegister(check->instance()), check->offset()));
  };

  if (lir->isWasmBoundsCheckInstanceField()) {
    compareWithField(lir->toWasmBoundsCheckInstanceField());
  } else if (lir->isWasmBoundsCheckInstanceField64()) {
    compareWithField(lir->toWasmBoundsCheckInstanceField64());
  } else if (!lir->getOperand(1)->isConstant()) {
    compareWith(ToRegister(lir->getOperand(1)));
  } else if (mir->type() == MIRType::Int32) {
    masm.cmp32(index, Imm32(ToInt32(lir->getOperand(1))));
  } else {
    masm.cmpPtr(index, ImmWord(ToInt64(lir->getOperand(1))));
  }

  auto* trap = new (alloc()) LambdaOutOfLineCode([=, this](OutOfLineCode&) {
    masm.wasmTrap(wasm::Trap::OutOfBounds, mir->trapSiteDesc());
  });
  addOutOfLineCode(trap, mir);
  masm.j(Assembler::AboveOrEqual, trap->entry());
  SPECTRE_POISON(masm, Index, Assembler::AboveOrEqual, index);
  return true;
}

}  // namespace js::jit
