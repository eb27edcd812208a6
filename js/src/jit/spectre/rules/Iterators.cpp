/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Iterators.h"

#include "jit/spectre/rules/Poison.h"
#include "vm/Iteration.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// A branch in an earlier block has asked the same, but a poison there would not
// reach this operation.
//
// Why it is safe on a mispredicted path: the load of the index faults unless
// all three compares hold, and each access to a slot needs the index.
bool TryExtractSlotIndex(MacroAssembler& masm, Register object,
                         Register iterator, mozilla::Maybe<Register> position,
                         Register index, Register kind) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  Register native = index, entry = kind;
  masm.loadPrivate(
      Address(iterator, PropertyIteratorObject::offsetOfIteratorSlot()),
      native);

  // The indices follow the keys. The cursor has only just been stored, so it
  // comes last.
  static_assert(sizeof(IteratorProperty) == 8 && sizeof(PropertyIndex) == 4);
  Address count(native, NativeIterator::offsetOfPropertyCount());
  masm.load32(count, entry);
  masm.computeEffectiveAddress(
      BaseIndex(native, entry, TimesEight,
                NativeIterator::offsetOfFirstProperty()),
      entry);
  {
    arch::Scratch word(masm);
    masm.load32(Address(native, NativeIterator::offsetOfFlags()), word);
    masm.test32(word, Imm32(NativeIterator::Flags::IndicesAvailable));
    SPECTRE_POISON_BUFFER(masm, Object, Assembler::Zero, entry);

    masm.loadObjShapeUnsafe(object, word);
    arch::Compare(masm, word,
                  Address(native, NativeIterator::offsetOfObjectShape()),
                  arch::Width::Pointer);
    SPECTRE_POISON_BUFFER(masm, Object, Assembler::NotEqual, entry);

    if (position) {
      masm.move32(*position, word);
    } else {
      masm.load32(Address(native, NativeIterator::offsetOfPropertyCursor()),
                  word);
      masm.sub32(Imm32(1), word);
    }
    arch::Compare(masm, word, count, arch::Width::Int32);
    SPECTRE_POISON_BUFFER(masm, Object, Assembler::AboveOrEqual, entry);
    masm.load32(BaseIndex(entry, word, TimesFour), index);
  }
  masm.rshift32(Imm32(PropertyIndex::KindShift), index, kind);
  masm.and32(Imm32(PropertyIndex::IndexMask), index);
  return true;
}

// Why it is safe on a mispredicted path: no branch picks between the two kinds,
// and any object's word for its slots may be read.
mozilla::Maybe<BaseValueIndex> FindNamedSlot(MacroAssembler& masm,
                                             Register object, Register index,
                                             Register kind, Label* isElement) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return mozilla::Nothing();
  }
  using enum PropertyIndex::Kind;
  static_assert(DynamicSlot < FixedSlot && FixedSlot < Element);
  masm.branch32(Assembler::Above, kind, Imm32(uint32_t(FixedSlot)), isElement);
  SPECTRE_POISON_INDEX(masm, Object, Assembler::Above, index);

  Register slots = kind;
  masm.computeEffectiveAddress(
      Address(object, NativeObject::getFixedSlotOffset(0)), slots);
  arch::MoveIf(masm, Assembler::Below,
               Address(object, NativeObject::offsetOfSlots()), slots);
  return mozilla::Some(BaseValueIndex(slots, index));
}

}  // namespace js::jit::spectre
