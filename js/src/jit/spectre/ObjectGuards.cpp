/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's guards on an object that upstream leaves without poison.
//
// Invariant: the guard's result, which the accesses that it admits depend on,
// is never an object that failed it.
//
// Upstream's result is the input itself. Ours is a new definition, so that the
// register allocator cannot hand an access a copy from before the guard.

#include "jit/CodeGenerator.h"
#include "jit/Lowering.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/spectre/Poison.h"
#include "vm/JSFunction.h"

#include "jit/MacroAssembler-inl.h"
#include "jit/shared/CodeGenerator-shared-inl.h"
#include "jit/shared/Lowering-shared-inl.h"

namespace js::jit {

bool LIRGenerator::tryLowerObjectGuard(MInstruction* guard) {
  auto closesGaps = [&] {
    return gen->spectrePolicy().closesGapsIn(spectre::Mitigation::Object);
  };

  // A guard of identity needs no poison. Its result can be the object that it
  // expects, which is the right one on every path.
  auto yieldExpected = [&](auto* lir) {
    assignSnapshot(lir, guard->bailoutKind());
    add(lir, guard);
    redefine(guard, guard->getOperand(1));
    return true;
  };

  switch (guard->op()) {
    case MDefinition::Opcode::GuardSpecificFunction:
      return closesGaps() && yieldExpected(new (alloc()) LGuardSpecificFunction(
                                 useRegister(guard->getOperand(0)),
                                 useRegister(guard->getOperand(1))));
    case MDefinition::Opcode::GuardObjectIdentity:
      return !guard->toGuardObjectIdentity()->bailOnEquality() &&
             closesGaps() &&
             yieldExpected(new (alloc()) LGuardObjectIdentity(
                 useRegister(guard->getOperand(0)),
                 useRegister(guard->getOperand(1))));
    case MDefinition::Opcode::GuardIsNativeObject:
    case MDefinition::Opcode::GuardIsProxy:
    case MDefinition::Opcode::GuardIsNotProxy:
    case MDefinition::Opcode::GuardIsNonResizableTypedArray:
    case MDefinition::Opcode::GuardIsResizableTypedArray:
    case MDefinition::Opcode::GuardFunctionScript:
    case MDefinition::Opcode::GuardFunctionFlags:
      break;
    default:
      return false;
  }
  if (!guard->hasLiveDefUses() || !closesGaps()) {
    return false;
  }
  auto* lir = new (alloc())
      LSpectreGuardObject(useRegisterAtStart(guard->getOperand(0)), temp());
  assignSnapshot(lir, guard->bailoutKind());
  defineReuseInput(lir, guard, 0);
  return true;
}

void CodeGenerator::visitSpectreGuardObject(LSpectreGuardObject* lir) {
  Register object = ToRegister(lir->object());
  Register temp = ToRegister(lir->temp0());
  MDefinition* guard = lir->mirRaw();

  Label bail;
  SPECTRE_POISON_FALL_THROUGH(masm, Object, object);
  switch (guard->op()) {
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
      MOZ_CRASH("tryLowerObjectGuard lowers no other");
  }
  bailoutFrom(&bail, lir->snapshot());
}

}  // namespace js::jit
