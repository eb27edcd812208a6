/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/EmptyBuffers.h"

#include "jit/CompileInfo.h"
#include "jit/JitFrames.h"
#include "jit/LIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/rules/Poison.h"
#include "vm/Iteration.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"

namespace js::jit::spectre {

// A store with a barrier reads the old value, and one without initialises. A
// double keeps all its bits, and may be stored as a value again.
static bool TakesPointerFromElement(MDefinition* access) {
  if (access->isStoreElement()) {
    return access->toStoreElement()->needsBarrier();
  }
  if (access->isLoadElementAndUnbox()) {
    return access->type() != MIRType::Int32 &&
           access->type() != MIRType::Boolean;
  }
  return access->isLoadElement() || access->isLoadIteratorElement();
}

MDefinition* FirstLengthOf(MSpectreMaskIndex* mask) {
  MDefinition* length = mask->length();
  while (length->isMinMax()) {
    length = length->getOperand(0);
  }
  return length;
}

// With such a length, every user of the mask either scales it as FaultingIndex
// needs, or cuts it to zero.
bool YieldsFaultingIndex(MSpectreMaskIndex* mask) {
  MDefinition* length = FirstLengthOf(mask);
  if (!length->isInitializedLength() && !length->isIteratorLength()) {
    return false;
  }
  for (MUseDefIterator use(mask); use; use++) {
    if (TakesPointerFromElement(use.def())) {
      return true;
    }
  }
  return false;
}

static bool IsElementAccess(LInstruction* ins) {
  return ins->isLoadElementV() || ins->isLoadElementAndUnbox() ||
         ins->isStoreElementV() || ins->isStoreElementT() ||
         ins->isLoadIteratorElement();
}

static bool Writes(LInstruction* ins, const LAllocation& reg) {
  if (ins->isMoveGroup()) {
    LMoveGroup* moves = ins->toMoveGroup();
    for (size_t i = 0; i < moves->numMoves(); i++) {
      if (moves->getMove(i).to() == reg) {
        return true;
      }
    }
  }
  for (size_t i = 0; i < ins->numDefs(); i++) {
    if (*ins->getDef(i)->output() == reg) {
      return true;
    }
  }
  for (size_t i = 0; i < ins->numTemps(); i++) {
    if (*ins->getTemp(i)->output() == reg) {
      return true;
    }
  }
  // An op may change an operand, and put back only its low half.
  for (size_t i = 0; i < ins->numOperands() && !IsElementAccess(ins); i++) {
    if (*ins->getOperand(i) == reg) {
      return true;
    }
  }
  return ins->isCall();
}

// To the register allocator an index has 32 bits, and a move cuts it to those.
// So it must have stayed in the register that its mask wrote.
static bool HasFaultingIndex(LInstruction* access) {
  constexpr size_t FarthestMask = 40;
  LBlock* block = access->block();
  auto earlier = ++block->rbegin(access);
  for (size_t i = 0; i < FarthestMask && earlier != block->rend();
       i++, earlier++) {
    if (Writes(*earlier, *access->getOperand(1))) {
      return earlier->isSpectreMaskIndex() &&
             *earlier->getDef(0)->output() == *access->getOperand(1) &&
             YieldsFaultingIndex(earlier->toSpectreMaskIndex()->mir());
    }
  }
  return false;
}

// A constant has met no mask, so nothing turns it into zero.
static bool MayReachElementZero(LInstruction* access) {
  const LAllocation* index = access->getOperand(1);
  return index->isConstant() ? ToInt32(index) == 0 : !HasFaultingIndex(access);
}

// Ion takes the elements of |Object.keys()| straight from an iterator.
static void PoisonIfNoKeys(MacroAssembler& masm, Register iterator) {
  if (BeginSite(masm, Mitigation::Index)) {
    {
      arch::Scratch count(masm);
      // iteratorLength() needs that register for an assertion.
      masm.loadPrivate(
          Address(iterator, PropertyIteratorObject::offsetOfIteratorSlot()),
          count);
      masm.load32(Address(count, NativeIterator::offsetOfOwnPropertyCount()),
                  count);
      masm.test32(count, count);
    }
    SPECTRE_POISON(masm, Index, Assembler::Zero, iterator);
  }
}

void PoisonElementsIfEmpty(MacroAssembler& masm, LInstruction* ins) {
  if (!IsElementAccess(ins) || !TakesPointerFromElement(ins->mirRaw()) ||
      !MayReachElementZero(ins)) {
    return;
  }
  Register buffer = ToRegister(ins->getOperand(0));
  if (ins->isLoadIteratorElement()) {
    return PoisonIfNoKeys(masm, buffer);
  }
  Address length(buffer, ObjectElements::offsetOfInitializedLength());
  SPECTRE_POISON_BUFFER_IF(masm, Index, length, Assembler::Equal, Imm32(0),
                           buffer);
}

// A function with a formal always has a value there.
void PoisonIfFrameIsEmpty(MacroAssembler& masm, const MIRGenerator& mir,
                          const ValueOperand& argument) {
  if (mir.outerInfo().nargs() == 0) {
    Address descriptor(FramePointer, JitFrameLayout::offsetOfDescriptor());
    Imm32 oneArgument(1 << FrameDescriptor::NumActualArgsShift);
    Register value = argument.valueReg();
    SPECTRE_POISON_IF(masm, Index, descriptor, Assembler::Below, oneArgument,
                      value);
  }
}

}  // namespace js::jit::spectre
