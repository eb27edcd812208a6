/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/EmptyBuffers.h"

#include "jit/CompileInfo.h"
#include "jit/JitFrames.h"
#include "jit/LIR.h"
#include "jit/MIR-wasm.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/Masks.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// A store with a barrier reads the old value, and one without initialises. A
// double keeps all its bits, and may be stored as a value again.
static bool TakesPointerFromElement(LInstruction* ins) {
  if (ins->isStoreElementV() || ins->isStoreElementT()) {
    return ins->mirRaw()->toStoreElement()->needsBarrier();
  }
  if (ins->isLoadElementAndUnbox()) {
    MIRType type = ins->mirRaw()->type();
    return type != MIRType::Int32 && type != MIRType::Boolean;
  }
  return ins->isLoadElementV();
}

// A constant has met no mask, so nothing turns it into zero.
static bool MayBeZero(const LAllocation* index) {
  return !index->isConstant() || ToInt32(index) == 0;
}

void PoisonElementsIfEmpty(MacroAssembler& masm, LInstruction* ins) {
  if (TakesPointerFromElement(ins) && MayBeZero(ins->getOperand(1))) {
    Register elements = ToRegister(ins->getOperand(0));
    Address length(elements, ObjectElements::offsetOfInitializedLength());
    PoisonBufferIf(masm, Mitigation::Index, length, Assembler::Equal, Imm32(0),
                   elements);
  }
}

// A function with a formal always has a value there.
void PoisonIfFrameIsEmpty(MacroAssembler& masm, const MIRGenerator& mir,
                          const ValueOperand& argument) {
  if (mir.outerInfo().nargs() == 0) {
    Address descriptor(FramePointer, JitFrameLayout::offsetOfDescriptor());
    Imm32 oneArgument(1 << FrameDescriptor::NumActualArgsShift);
    PoisonIf(masm, Mitigation::Index, descriptor, Assembler::Below, oneArgument,
             argument.valueReg());
  }
}

MDefinition* NullIfEmpty(MIRGenerator& mir, MBasicBlock* block,
                         MDefinition* array, MDefinition* length) {
  if (!mir.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    return array;
  }
  auto* null = MWasmNullConstant::New(mir.alloc(), wasm::MaybeRefType());
  auto* select = MWasmSelect::New(mir.alloc(), array, null, length);
  // Before its check it would be null on the right path too.
  select->setNotMovable();
  block->add(null);
  block->add(select);
  return select;
}

}  // namespace js::jit::spectre
