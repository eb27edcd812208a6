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

// Each turn begins with the flags of this compare, as the loop's own branch
// makes it too.
BackReferenceLoop::BackReferenceLoop(MacroAssembler& masm, Register capture,
                                     Register input, Register last,
                                     bool ignoresCase)
    : masm_(masm),
      capture_(capture),
      input_(input),
      last_(last),
      ignoresCase_(ignoresCase) {
  if (BeginSite(masm, Mitigation::Index)) {
    masm.cmpPtr(input, last);
  }
}

// This form loads the input once more, when the flags are gone.
void BackReferenceLoop::beginTurn() {
  if (ignoresCase_) {
    SPECTRE_POISON_BUFFER(masm_, Index, Assembler::AboveOrEqual, capture_);
    SPECTRE_POISON_BUFFER(masm_, Index, Assembler::AboveOrEqual, input_);
  }
}

// A poison on the cursors would make each turn wait for the last one's compare.
//
// Why it is safe on a mispredicted path: the addresses only count up from the
// input, so they tell nothing, and what is read there reaches only the |cmov|.
void BackReferenceLoop::afterLoads(Register captured, Register found) {
  if (!ignoresCase_) {
    SPECTRE_POISON(masm_, Index, Assembler::AboveOrEqual, captured);
    SPECTRE_POISON(masm_, Index, Assembler::AboveOrEqual, found);
  }
}

// However many turns there were, the match goes on where the right path does.
void BackReferenceLoop::finish() {
  if (BeginSite(masm_, Mitigation::Index)) {
    masm_.movePtr(last_, input_);
  }
}

}  // namespace js::jit::spectre
