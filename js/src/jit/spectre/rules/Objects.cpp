/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Objects.h"

#include "jit/CacheIRWriter.h"
#include "jit/MIR.h"
#include "jit/spectre/rules/Poison.h"
#include "vm/GlobalObject.h"
#include "vm/TypedArrayObject.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// Self-hosted code checks an object with an ordinary |if|, which poisons
// nothing, and then reads its reserved slots with no check. A stub is attached
// only on the right path, so |object| has a class that the code expects.
void GuardTrustedObject(CacheIRWriter& writer, ObjOperandId operand,
                        JSObject* object) {
  // Ion compiles from Baseline's stubs.
  if (!Policy::snapshot(Tier::Shared).closesGapsIn(Mitigation::Object)) {
    return;
  }
  // Typed arrays of all types have the same slots, and their built-ins would
  // otherwise meet more classes than a cache holds.
  if (object->is<ResizableTypedArrayObject>()) {
    writer.guardIsResizableTypedArray(operand);
  } else if (object->is<TypedArrayObject>()) {
    writer.guardIsNonResizableTypedArray(operand);
  } else {
    writer.guardAnyClass(operand, object->getClass());
  }
}

// The store's object is the poisoned one, and the guard's input is not.
void TakeObjectFromStore(MDefinition* guard, MDefinition* lastStore) {
  if (!lastStore->isStart() &&
      Policy::snapshot(Tier::Ion).closesGapsIn(Mitigation::Object)) {
    guard->replaceOperand(0, lastStore->getOperand(0));
  }
}

// Compiled code reads the slots of these after it has checked a generation or a
// fuse and no shape, so nothing is poisoned if the property is gone by then.
// Such a read stays in bounds as long as the object keeps the slot.
bool KeepsSlots(const NativeObject* object) {
  return (object->is<GlobalObject>() || object->hasObjectFuse()) &&
         Policy::snapshot(Tier::Shared).closesGapsIn(Mitigation::Object);
}

// Why it is safe on a mispredicted path: as for a list of shapes, every edge
// into |done| comes straight from a compare.
void PoisonUnlessClass(MacroAssembler& masm, Register object,
                       std::initializer_list<const JSClass*> classes,
                       Place place) {
  if (!BeginSite(masm, Mitigation::Object, place)) {
    return;
  }
  Label done;
  {
    arch::Scratch actual(masm);
    masm.loadObjClassUnsafe(object, actual);
    for (const JSClass* const& clasp : classes) {
      if (&clasp != classes.begin()) {
        masm.j(Assembler::Equal, &done);
      }
      arch::Compare(masm, actual, uintptr_t(clasp));
    }
  }
  masm.bind(&done);
  PoisonWith(masm, Mitigation::Object, Assembler::NotEqual, 0, object, place);
}

}  // namespace js::jit::spectre
