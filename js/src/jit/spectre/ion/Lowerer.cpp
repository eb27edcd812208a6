/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/Lowerer-inl.h"

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"

namespace js::jit::spectre {

bool RecoversInput(LNode* ins) {
  // Upstream's forms of the shape guards have a register for their zero.
  switch (ins->op()) {
    case LNode::Opcode::GuardShape:
      return ins->toGuardShape()->temp0()->isBogusTemp();
    case LNode::Opcode::GuardShapeList:
      return ins->toGuardShapeList()->temp1()->isBogusTemp();
    case LNode::Opcode::SpectreGuardObject:
    case LNode::Opcode::SpectreSelectingLoad:
    case LNode::Opcode::SpectreMaskIndex:
      return ins->toInstruction()->snapshot();
    default:
      return false;
  }
}

Lowerer::Lowerer(LIRGenerator& gen) : gen_(gen), poisoned_(gen.alloc()) {}

Lowerer* Lowerer::createFor(LIRGenerator& gen) {
  Policy policy = gen.gen->spectrePolicy();
  bool isNeeded = policy.closesGapsIn(Mitigation::Index) ||
                  policy.closesGapsIn(Mitigation::Object);
  return isNeeded && !gen.gen->compilingWasm() ? new (gen.alloc()) Lowerer(gen)
                                               : nullptr;
}

bool Lowerer::finish(LIRGenerator& gen) {
  if (gen.spectre_ && gen.spectre_->deferredPoisons_) {
    gen.abort(AbortReason::Disable, "a deferred poison was never applied");
    return false;
  }
  return true;
}

bool Lowerer::closesGapsIn(Mitigation mitigation, Place place) const {
  return BeginSite(*gen_.gen, mitigation, place);
}

bool Lowerer::tryLower(MInstruction* ins) {
  using enum MDefinition::Opcode;
  if (ins == selectingLoad_) {
    lowerSelectingLoad(ins);
    return true;
  }
  switch (ins->op()) {
    case BoundsCheck:
      return isFusedIntoMask(ins->toBoundsCheck());
    case SpectreMaskIndex:
      lowerMask(ins->toSpectreMaskIndex());
      return true;
    case Call:
    case MegamorphicLoadSlotByValuePermissive:
    case MegamorphicLoadSlotPermissive:
      // Calls.cpp may emit two calls, of which a run takes one.
      gen_.lirGraph_.addExtraSafepointUses(1);
      return false;

    case GuardShape:
    case GuardShapeList:
      if (!closesGapsIn(Mitigation::Object)) {
        return false;
      }
      lowerShapeGuard(ins);
      return true;
    case GuardShapeListToOffset:
      if (!closesGapsIn(Mitigation::Object)) {
        return false;
      }
      lowerShapeListToOffset(ins);
      return true;
    case AddAndStoreSlot:
      noteAddedSlot(ins);
      return false;

    case GuardObjectIdentity:
    case GuardSpecificFunction:
      return closesGapsIn(Mitigation::Object) && tryLowerIdentityGuard(ins);

    case GuardFunctionFlags:
    case GuardFunctionScript:
    case GuardIsNativeObject:
    case GuardIsNonResizableTypedArray:
    case GuardIsNotProxy:
    case GuardIsProxy:
    case GuardIsResizableTypedArray:
    case GuardToClass:
    case GuardToFunction:
      if (!closesGapsIn(Mitigation::Object)) {
        return false;
      }
      lowerObjectGuard(ins);
      return true;

    default:
      return false;
  }
}

}  // namespace js::jit::spectre
