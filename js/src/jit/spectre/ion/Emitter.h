/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Emits the operations of Ion that have a form of our own.

#ifndef jit_spectre_ion_Emitter_h
#define jit_spectre_ion_Emitter_h

#include <stddef.h>

#include "jit/spectre/arch/Primitives.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit {

class CodeGenerator;
class LBox;
class LCallGeneric;
class LGuardShape;
class LGuardShapeList;
class LGuardShapeListToOffset;
class LInstruction;
class LLoadUnboxedScalar;
class LSpectreGuardObject;
class LSpectreMaskIndex;
class LSpectreSelectingLoad;
class MDefinition;

namespace spectre {

class Emitter {
  CodeGenerator& gen_;
  MacroAssembler& masm;

  // The last shape guard, and where its code ended with its flags still set.
  MDefinition* shapeGuard_ = nullptr;
  size_t shapeGuardEnd_ = 0;

  // For the two poisons that run most: a shape guard's and a mask's.
  void poison(LInstruction* lir, Assembler::Condition condition, uint64_t value,
              Register reg, arch::Width width);

  // ShapeGuards.cpp
  void emitShapeGuard(LGuardShape* guard);
  void emitSelectingLoad(LSpectreSelectingLoad* lir);

  // ShapeLists.cpp
  void emitShapeList(LGuardShapeList* guard);
  void emitShapeListToOffset(LGuardShapeListToOffset* guard);

  // ObjectGuards.cpp
  void emitObjectGuard(LSpectreGuardObject* lir);

  // IndexMasks.cpp
  void emitMask(LSpectreMaskIndex* lir);

  // Doubles.cpp
  bool tryEmitBox(LBox* box);
  bool tryEmitFloatLoad(LLoadUnboxedScalar* lir);

  // TypeGuards.cpp
  bool tryEmitUnbox(LInstruction* lir);
  template <typename Source>
  bool tryEmitUnboxFrom(LInstruction* lir, const Source& source);
  template <typename Source>
  void emitUnboxNumber(LInstruction* lir, const Source& value);
  void emitUnbox(LInstruction* lir, Register word);

  // Calls.cpp
  void emitCall(LInstruction* lir, MDefinition* guardedCallee, uint32_t argc,
                uint32_t unusedStack, bool changesRealm);
  bool tryEmitScriptedCall(LCallGeneric* lir);

  // WasmBoundsChecks.cpp
  void emitWasmBoundsCheck(LInstruction* lir);

 public:
  Emitter(CodeGenerator& gen, MacroAssembler& masm) : gen_(gen), masm(masm) {}

  // False if upstream's code for |ins| is to be used.
  bool tryEmit(LInstruction* ins);

  // Likewise for the call of a megamorphic getter, once |this| is pushed.
  bool tryEmitGetterCall(LInstruction* lir);
};

// Tells the observer that the code of |ins| begins.
void NoteInstruction(MacroAssembler& masm, LInstruction* ins);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_ion_Emitter_h
