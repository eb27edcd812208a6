/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's guards on an object, other than those of its shape.
//
// Invariant: the guard's result, which the accesses that it admits depend on,
// is never an object that failed it.
//
// The result is a new definition, so that the register allocator cannot hand an
// access a copy from before the guard. A result that nothing uses needs none.

#include "jit/CodeGenerator.h"
#include "jit/MIR.h"
#include "jit/spectre/ion/Emitter.h"
#include "jit/spectre/rules/FallThrough.h"
#include "vm/JSFunction.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"
#include "jit/spectre/ion/Lowerer-inl.h"

namespace js::jit::spectre {

// A guard of identity needs no poison. Its result can be the object that it
// expects, which is the right one on every path.
bool Lowerer::tryLowerIdentityGuard(MInstruction* guard) {
  auto yieldExpected = [&](auto* lir) {
    gen_.assignSnapshot(lir, guard->bailoutKind());
    gen_.add(lir, guard);
    gen_.redefine(guard, guard->getOperand(1));
    return true;
  };
  if (guard->isGuardSpecificFunction()) {
    return yieldExpected(new (gen_.alloc()) LGuardSpecificFunction(
        gen_.useRegister(guard->getOperand(0)),
        gen_.useRegister(guard->getOperand(1))));
  }
  return !guard->toGuardObjectIdentity()->bailOnEquality() &&
         yieldExpected(new (gen_.alloc()) LGuardObjectIdentity(
             gen_.useRegister(guard->getOperand(0)),
             gen_.useRegister(guard->getOperand(1))));
}

void Lowerer::lowerObjectGuard(MInstruction* guard) {
  MDefinition* object = guard->getOperand(0);
  bool needsTemp =
      !guard->isGuardFunctionScript() && !guard->isGuardFunctionFlags();
  auto* lir = new (gen_.alloc())
      LSpectreGuardObject(gen_.useRegisterAtStart(object),
                          needsTemp ? gen_.temp() : LDefinition::BogusTemp());
  gen_.assignSnapshot(lir, guard->bailoutKind());
  if (guard->hasLiveDefUses()) {
    return definePoisoned(lir, guard);
  }
  gen_.addUnchecked(lir, guard);
  gen_.redefine(guard, object);
}

void Emitter::emitObjectGuard(LSpectreGuardObject* lir) {
  Register object = ToRegister(lir->object());
  Register temp = ToTempRegisterOrInvalid(lir->temp0());
  MDefinition* guard = lir->mirRaw();
  bool poisons = !lir->getDef(0)->isBogusTemp();

  // A function has one of two classes. Both edges that pass come from a
  // compare.
  Label bail;
  if (guard->isGuardToFunction()) {
    masm.branchTestObjIsFunctionNoSpectreMitigations(Assembler::NotEqual,
                                                     object, temp, &bail);
    if (poisons) {
      SPECTRE_POISON(masm, Object, Assembler::NotEqual, object);
    }
    return gen_.bailoutFrom(&bail, lir->snapshot());
  }

  mozilla::Maybe<AutoPoisonFallThrough> poison;
  if (poisons) {
    poison.emplace(masm, Mitigation::Object, object, Place());
  }
  switch (guard->op()) {
    case MDefinition::Opcode::GuardToClass:
      masm.branchTestObjClassNoSpectreMitigations(
          Assembler::NotEqual, object, guard->toGuardToClass()->getClass(),
          temp, &bail);
      break;
    case MDefinition::Opcode::GuardIsNativeObject:
      masm.branchIfNonNativeObj(object, temp, &bail);
      break;
    case MDefinition::Opcode::GuardIsProxy:
    case MDefinition::Opcode::GuardIsNotProxy:
      masm.branchTestObjectIsProxy(guard->isGuardIsNotProxy(), object, temp,
                                   &bail);
      break;
    case MDefinition::Opcode::GuardIsNonResizableTypedArray:
      masm.loadObjClassUnsafe(object, temp);
      masm.branchIfClassIsNotNonResizableTypedArray(temp, &bail);
      break;
    case MDefinition::Opcode::GuardIsResizableTypedArray:
      masm.loadObjClassUnsafe(object, temp);
      masm.branchIfClassIsNotResizableTypedArray(temp, &bail);
      break;
    case MDefinition::Opcode::GuardFunctionScript:
      masm.branchPtr(Assembler::NotEqual,
                     Address(object, JSFunction::offsetOfJitInfoOrScript()),
                     ImmGCPtr(guard->toGuardFunctionScript()->expected()),
                     &bail);
      break;
    case MDefinition::Opcode::GuardFunctionFlags:
      if (uint16_t flags = guard->toGuardFunctionFlags()->expectedFlags()) {
        masm.branchTestFunctionFlags(object, flags, Assembler::Zero, &bail);
      }
      if (uint16_t flags = guard->toGuardFunctionFlags()->unexpectedFlags()) {
        masm.branchTestFunctionFlags(object, flags, Assembler::NonZero, &bail);
      }
      break;
    default:
      MOZ_CRASH("Lowerer::tryLower names no other");
  }
  gen_.bailoutFrom(&bail, lir->snapshot());
}

}  // namespace js::jit::spectre
