/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/Emitter.h"

#include "jit/CodeGenerator.h"

namespace js::jit {

// In a loop that stores, a load from the pool can take as long as a whole turn.
// Elsewhere its shorter code is worth more.
void spectre::Emitter::poison(LInstruction* lir, Assembler::Condition condition,
                              uint64_t value, Register reg, arch::Width width) {
  if (lir->block()->mir()->loopDepth()) {
    arch::MoveIfThroughScratch(masm, condition, value, reg, width);
  } else {
    arch::MoveIf(masm, condition, value, reg, width);
  }
}

bool spectre::Emitter::tryEmit(LInstruction* ins) {
  auto emitIf = [&](Mitigation mitigation, auto emit, auto* lir,
                    Place place = Place()) {
    bool isOurs = BeginSite(masm, mitigation, place);
    if (isOurs) {
      (this->*emit)(lir);
    }
    return isOurs;
  };
  switch (ins->op()) {
    case LNode::Opcode::Box:
      return tryEmitBox(ins->toBox());
    case LNode::Opcode::LoadUnboxedScalar:
      return tryEmitFloatLoad(ins->toLoadUnboxedScalar());
    case LNode::Opcode::LoadDynamicSlotAndUnbox:
    case LNode::Opcode::LoadElementAndUnbox:
    case LNode::Opcode::LoadFixedSlotAndUnbox:
    case LNode::Opcode::Unbox:
      return tryEmitUnbox(ins);
    case LNode::Opcode::CallGeneric:
      return tryEmitScriptedCall(ins->toCallGeneric());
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
      emitObjectGuard(ins->toSpectreGuardObject());
      return true;
    case LNode::Opcode::SpectreSelectingLoad:
      emitSelectingLoad(ins->toSpectreSelectingLoad());
      return true;
    case LNode::Opcode::WasmBoundsCheck:
    case LNode::Opcode::WasmBoundsCheck64:
    case LNode::Opcode::WasmBoundsCheckInstanceField:
    case LNode::Opcode::WasmBoundsCheckInstanceField64:
      return emitIf(Mitigation::Index, &Emitter::emitWasmBoundsCheck, ins);
    default:
      return false;
  }
}

void CodeGenerator::visitSpectreGuardObject(LSpectreGuardObject*) {
  MOZ_CRASH("spectre::Emitter emits it");
}

void CodeGenerator::visitSpectreSelectingLoad(LSpectreSelectingLoad*) {
  MOZ_CRASH("spectre::Emitter emits it");
}

}  // namespace js::jit
