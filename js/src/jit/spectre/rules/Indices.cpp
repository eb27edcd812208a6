/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Indices.h"

#include <bit>

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/rules/Poison.h"
#include "vm/TypedArrayObject.h"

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

// Why the branch on the stored length needs none: a view that tracks a shared
// buffer stores zero.
void PoisonBufferUnlessTracked(MacroAssembler& masm, Register view,
                               Register buffer, Register temp) {
  if (BeginSite(masm, Mitigation::Index)) {
    masm.loadPtr(Address(view, NativeObject::offsetOfElements()), temp);
    masm.test32(Address(temp, ObjectElements::offsetOfFlags()),
                Imm32(ObjectElements::SHARED_MEMORY));
    SPECTRE_POISON(masm, Index, Assembler::Zero, buffer);
    masm.test32(Address(view, ArrayBufferViewObject::autoLengthOffset()),
                Imm32(1));
    SPECTRE_POISON(masm, Index, Assembler::Zero, buffer);
  }
}

// Why it is safe on a mispredicted path: it has no branch. The classes lie in
// the order of their types, and a constant holds the shift for each.
bool TryCountElements(MacroAssembler& masm, Register array, Register bytes,
                      Register temp) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  constexpr int Scale = std::countr_zero(sizeof(JSClass));
  constexpr int BitsPerType = sizeof(JSClass) >> Scale;
  static_assert(BitsPerType >= 2 &&
                BitsPerType * Scalar::MaxTypedArrayViewType <= 64);
  uint64_t shifts = 0;
  for (int type = 0; type < Scalar::MaxTypedArrayViewType; type++) {
    uint64_t shift = std::countr_zero(Scalar::byteSize(Scalar::Type(type)));
    shifts |= shift << BitsPerType * type;
  }

  arch::Scratch shift(masm);
  masm.loadObjClassUnsafe(array, temp);
  masm.movePtr(ImmPtr(std::begin(TypedArrayObject::resizableClasses)), shift);
  masm.subPtr(shift, temp);
  masm.rshiftPtr(Imm32(Scale), temp);
  masm.movePtr(ImmWord(shifts), shift);
  masm.flexibleRshiftPtr(temp, shift);
  masm.and32(Imm32(3), shift);
  masm.flexibleRshiftPtr(shift, bytes);
  return true;
}

void PoisonUnlessArgument(MacroAssembler& masm, Register index, Place place) {
  if (BeginSite(masm, Mitigation::Index, place)) {
    {
      arch::Scratch count(masm);
      masm.loadNumActualArgs(FramePointer, count);
      masm.cmp32(index, count);
    }
    PoisonWith(masm, Mitigation::Index, Assembler::AboveOrEqual,
               arch::FaultingIndex, index, place);
  }
}

}  // namespace js::jit::spectre
