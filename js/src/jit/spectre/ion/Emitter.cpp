/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/Emitter.h"

#include "jit/CodeGenerator.h"
#include "jit/spectre/ion/Layout.h"

namespace js::jit {

bool spectre::Emitter::tryEmit(LInstruction* ins) {
  auto emitIf = [&](Mitigation mitigation, auto emit, auto* lir,
                    Place place = Place()) {
    bool isOurs = masm.spectrePolicy(place).closesGapsIn(mitigation);
    if (isOurs) {
      (this->*emit)(lir);
    }
    return isOurs;
  };
  switch (ins->op()) {
    case LNode::Opcode::Box:
      return tryEmitBox(ins->toBox());
    case LNode::Opcode::GuardShape:
      return emitIf(Mitigation::Object, &Emitter::emitShapeGuard,
                    ins->toGuardShape());
    case LNode::Opcode::GuardShapeList:
      return emitIf(Mitigation::Object, &Emitter::emitShapeList,
                    ins->toGuardShapeList());
    case LNode::Opcode::GuardShapeListToOffset:
      return emitIf(Mitigation::Object, &Emitter::emitShapeListToOffset,
                    ins->toGuardShapeListToOffset());
    case LNode::Opcode::SpectreMaskIndex:
      return emitIf(Mitigation::Index, &Emitter::emitMask,
                    ins->toSpectreMaskIndex());
    case LNode::Opcode::SpectreGuardObject:
      if (IsSelectableLoad(ins->mirRaw())) {
        emitSelectingLoad(ins->toSpectreGuardObject());
      } else {
        emitObjectGuard(ins->toSpectreGuardObject());
      }
      return true;
    default:
      return false;
  }
}

void CodeGenerator::visitSpectreGuardObject(LSpectreGuardObject*) {
  MOZ_CRASH("spectre::Emitter emits it");
}

}  // namespace js::jit
