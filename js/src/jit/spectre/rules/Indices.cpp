/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Indices.h"

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/observer/Sites.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

MDefinition* MaskArgumentIndex(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* index) {
  if (!BeginSite(mir, Mitigation::Index)) {
    return index;
  }
  auto add = [&](MInstruction* ins) {
    block->add(ins);
    return ins;
  };
  MDefinition* length = add(MArgumentsLength::New(alloc));
  return add(MSpectreMaskIndex::New(
      alloc, add(MToNumberInt32::New(alloc, index)), length));
}

MDefinition* MaskDerivedIndex(const MIRGenerator& mir, TempAllocator& alloc,
                              MInstruction* access, MDefinition* index,
                              MDefinition* length) {
  if (!BeginSite(mir, Mitigation::Index)) {
    return index;
  }
  auto* mask = MSpectreMaskIndex::New(alloc, index, length);
  access->block()->insertBefore(access, mask);
  return mask;
}

void MaskAgainstView(const MIRGenerator& mir, TempAllocator& alloc,
                     MInstruction* access, MDefinition* view) {
  if (BeginSite(mir, Mitigation::Index)) {
    constexpr size_t Index = 1;
    auto* length = MArrayBufferViewLength::New(alloc, view);
    access->block()->insertBefore(access, length);
    access->replaceOperand(
        Index, MaskDerivedIndex(mir, alloc, access, access->getOperand(Index),
                                length));
  }
}

void CutToInt32(MacroAssembler& masm, Register index) {
  if (BeginSite(masm, Mitigation::Index)) {
    masm.move32(index, index);
  }
}

// Why it is safe on a mispredicted path: a copy that is skipped or ends early
// leaves values behind, and not what the cell held before.
void FillFixedElements(MacroAssembler& masm, Register array, uint32_t capacity,
                       Register temp) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return;
  }
  masm.moveValue(UndefinedValue(), ValueOperand(temp));
  for (uint32_t i = 0; i < capacity; i++) {
    masm.storePtr(temp, Address(array, NativeObject::offsetOfFixedElements() +
                                           i * sizeof(Value)));
  }
}

}  // namespace js::jit::spectre
