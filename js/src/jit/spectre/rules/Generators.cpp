/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Generators.h"

#include "jit/spectre/rules/Objects.h"
#include "jit/spectre/rules/Poison.h"
#include "vm/AsyncFunction.h"
#include "vm/AsyncIteration.h"
#include "vm/GeneratorObject.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// A generator that has ended has no callee, which faults.
void PoisonUnlessSuspended(MacroAssembler& masm, Register generator) {
  PoisonUnlessClass(
      masm, generator,
      {&GeneratorObject::class_, &AsyncFunctionGeneratorObject::class_,
       &AsyncGeneratorObject::class_});
  Address index(generator, AbstractGeneratorObject::offsetOfResumeIndexSlot());
  Imm32 running(AbstractGeneratorObject::RESUME_INDEX_RUNNING);
  SPECTRE_POISON_IF(masm, Index, index, Assembler::AboveOrEqual, running,
                    generator);
}

void PoisonUnlessAllPushed(MacroAssembler& masm, Register generator) {
  if (BeginSite(masm, Mitigation::Index)) {
    SPECTRE_POISON(masm, Index, Assembler::NonZero, generator);
    masm.testPtr(generator, generator);
  }
}

// Either edge arrives with the flags at Zero if it is wrong, or if the
// generator is null. They come from a load through the generator, so there are
// none if that faults.
void PoisonFrameUnlessComplete(MacroAssembler& masm) {
  SPECTRE_POISON_BUFFER(masm, Index, Assembler::Zero, FramePointer);
  SPECTRE_POISON_BUFFER(masm, Index, Assembler::Zero, arch::StackRegister);
}

}  // namespace js::jit::spectre
