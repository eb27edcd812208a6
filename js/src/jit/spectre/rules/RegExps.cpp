/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/RegExps.h"

#include "jit/spectre/rules/Poison.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

void PoisonIfBeforeStart(MacroAssembler& masm, Register position,
                         int32_t offset, const Address& start, Register end) {
  if (offset < 0 && BeginSite(masm, Mitigation::Index)) {
    arch::Scratch scratch(masm);
    masm.computeEffectiveAddress(Address(position, offset), scratch);
    arch::Compare(masm, scratch, start, arch::Width::Pointer);
    SPECTRE_POISON_BUFFER(masm, Index, Assembler::LessThan, end);
  }
}

void PoisonIfPastEnd(MacroAssembler& masm, Register position, Register end) {
  if (BeginSite(masm, Mitigation::Index)) {
    masm.testPtr(position, position);
    SPECTRE_POISON_BUFFER(masm, Index, Assembler::GreaterThan, end);
  }
}

}  // namespace js::jit::spectre
