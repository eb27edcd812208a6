/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Iterators.h"

#include "jit/spectre/rules/Poison.h"
#include "js/shadow/Object.h"
#include "vm/Iteration.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// A branch in an earlier block has asked the same, but a poison there would not
// reach this operation.
//
// Why it is safe on a mispredicted path: the index is loaded from null unless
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
  if (position) {
    masm.move32(*position, entry);
  } else {
    masm.load32(Address(native, NativeIterator::offsetOfPropertyCursor()),
                entry);
    masm.sub32(Imm32(1), entry);
  }

  // The indices follow the keys.
  static_assert(sizeof(IteratorProperty) == 8 && sizeof(PropertyIndex) == 4);
  {
    arch::Scratch count(masm);
    masm.load32(Address(native, NativeIterator::offsetOfPropertyCount()),
                count);
    masm.cmp32(entry, count);
    masm.computeEffectiveAddress(BaseIndex(entry, count, TimesTwo), entry);
  }
  masm.computeEffectiveAddress(
      BaseIndex(native, entry, TimesFour,
                NativeIterator::offsetOfFirstProperty()),
      entry);
  SPECTRE_POISON(masm, Object, Assembler::AboveOrEqual, entry);

  masm.test32(Address(native, NativeIterator::offsetOfFlags()),
              Imm32(NativeIterator::Flags::IndicesAvailable));
  SPECTRE_POISON(masm, Object, Assembler::Zero, entry);

  Register shape = index;
  masm.loadPtr(Address(native, NativeIterator::offsetOfObjectShape()), shape);
  masm.cmpPtr(Address(object, offsetof(JS::shadow::Object, shape)), shape);
  SPECTRE_POISON(masm, Object, Assembler::NotEqual, entry);

  masm.load32(Address(entry, 0), index);
  masm.rshift32(Imm32(PropertyIndex::KindShift), index, kind);
  masm.and32(Imm32(PropertyIndex::IndexMask), index);
  return true;
}

}  // namespace js::jit::spectre
