/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/WasmCasts.h"

#include "jit/spectre/rules/MatchFallsThrough.h"
#include "jit/spectre/rules/Poison.h"
#include "jit/spectre/rules/Precondition.h"
#include "wasm/WasmTypeDef.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// A reference of any other type is checked again before anything is read from
// it. The types of null are here since they pass for all others.
static bool AdmitsAccess(wasm::RefType type) {
  return type.isTypeRef() || type.isStruct() || type.isArray() ||
         type.isNone() || type.isNoFunc();
}

void PoisonUnlessCast(MacroAssembler& masm, Register reference,
                      wasm::RefType type) {
  if (AdmitsAccess(type)) {
    SPECTRE_POISON(masm, Object, Assembler::NotEqual, reference);
  }
}

// Why no poison is safe on a mispredicted path, for a final type: the check
// goes on to compare one word that every object has, and in no other is that
// the address of a type.
void PoisonUnlessWasmObject(MacroAssembler& masm, Register object,
                            wasm::RefType type) {
  bool readsThroughWord =
      !type.isEq() && !(type.isTypeRef() && type.typeDef()->isFinal());
  if (Holds(Precondition::TypeIsOnlyCompared, !readsThroughWord)) {
    return;
  }
  SPECTRE_POISON(masm, Object, Assembler::NotEqual, object);
}

bool TryBranchOnCast(MacroAssembler& masm, wasm::MaybeRefType source,
                     wasm::RefType type, Label* label, bool jumpsOnSuccess,
                     Register superSTV, Register scratch1, Register scratch2) {
  if (!BeginSite(masm, Mitigation::Object)) {
    return false;
  }
  AutoMatchFallsThrough match(masm, &jumpsOnSuccess, &label);
  masm.branchWasmRefIsSubtype(ReturnReg, source, type, label, jumpsOnSuccess,
                              /* signalNullChecks = */ false, superSTV,
                              scratch1, scratch2);
  PoisonUnlessCast(masm, ReturnReg, type);
  return true;
}

}  // namespace js::jit::spectre
