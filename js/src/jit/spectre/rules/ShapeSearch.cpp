/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/ShapeSearch.h"

#include "jit/spectre/rules/Poison.h"
#include "vm/NativeObject.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// This returns with the flags at Equal only for a true match. The loop's own
// branches can be mispredicted too, so a word from past the end of the list
// becomes null, which is no shape. A poison on |entry| would make each turn
// wait for the last one's compare.
//
// Why it is safe on a mispredicted path: the addresses only count up from the
// list, so they tell nothing, and what is read there reaches only the |cmov|.
static void SearchShapeList(MacroAssembler& masm, Register obj, Register entry,
                            size_t entrySize, Register shape, Register end,
                            Label* fail) {
  masm.loadObjShapeUnsafe(obj, shape);
  masm.load32(Address(entry, ObjectElements::offsetOfInitializedLength()), end);
  masm.computeEffectiveAddress(BaseObjectElementIndex(entry, end), end);
  masm.branchPtr(Assembler::AboveOrEqual, entry, end, fail);

  Label next, found;
  masm.bind(&next);
  {
    arch::Scratch listed(masm);
    masm.loadPtr(Address(entry, 0), listed);
    SPECTRE_POISON(masm, Object, Assembler::AboveOrEqual, listed);
    masm.branchPtr(Assembler::Equal, listed, shape, &found);
  }
  masm.addPtr(Imm32(entrySize), entry);
  masm.branchPtr(Assembler::Below, entry, end, &next);
  masm.jump(fail);

  masm.bind(&found);
}

bool TryGuardShapeInList(MacroAssembler& masm, Register obj, Register elements,
                         Register shape, Register end, Label* fail) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  SearchShapeList(masm, obj, elements, sizeof(Value), shape, end, fail);
  SPECTRE_POISON(masm, Object, Assembler::NotEqual, obj);
  return true;
}

// On a wrong path the offset comes from a load that faults, so no access that
// uses it gets an address.
bool TryGuardShapeInListToOffset(MacroAssembler& masm, Register obj,
                                 Register elements, Register shape,
                                 Register end, Register offset, Label* fail) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  SearchShapeList(masm, obj, elements, 2 * sizeof(Value), shape, end, fail);
  SPECTRE_POISON(masm, Object, Assembler::NotEqual, elements);
  masm.load32(Address(elements, sizeof(Value)), offset);
  return true;
}

}  // namespace js::jit::spectre
