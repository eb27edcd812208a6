/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/Frames.h"

#include <algorithm>

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "vm/BoundFunctionObject.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

void ClearPadding(MacroAssembler& masm, Register size) {
  if (masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    masm.storeValue(UndefinedValue(), BaseIndex(StackPointer, size, TimesOne,
                                                -int32_t(sizeof(Value))));
  }
}

// With one argument too few, |new.target| and the word of alignment have the
// size of a padded frame. So the last formal must be an argument, or undefined.
static void PoisonUnlessPadded(MacroAssembler& masm, Register formals,
                               Register argc) {
  const uint64_t undefined = UndefinedValue().asRawBits();
  ScratchRegisterScope last(masm);
  masm.loadPtr(BaseValueIndex(StackPointer, formals), last);
  masm.cmp32(argc, formals);
  ConstantOperands::moveIf(masm, Assembler::AboveOrEqual, undefined, last);
  ConstantOperands::compare(masm, last, undefined);
  SPECTRE_POISON_BUFFER(masm, Index, Assembler::NotEqual, StackPointer);
}

void PoisonUnlessFormalsFit(MacroAssembler& masm, Register callee,
                            Register argc, bool isConstructing,
                            uint32_t frameSize, Register temp) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    return;
  }
  int32_t thisAndNewTarget = (1 + isConstructing) * sizeof(Value);
  masm.loadFunctionArgCount(callee, temp);
  masm.computeEffectiveAddress(
      BaseValueIndex(StackPointer, temp, thisAndNewTarget + frameSize), temp);
  masm.cmpPtr(temp, FramePointer);
  SPECTRE_POISON_BUFFER(masm, Index, Assembler::Above, StackPointer);
  if (isConstructing) {
    masm.loadFunctionArgCount(callee, temp);
    PoisonUnlessPadded(masm, temp, argc);
  }
}

MDefinition* MaskBoundFunction(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* callee,
                               uint32_t count) {
  if (!mir.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    return callee;
  }
  auto add = [&](MInstruction* ins) {
    block->add(ins);
    return ins;
  };
  count =
      std::max<uint32_t>(count, BoundFunctionObject::MaxInlineBoundArgs + 1);
  MDefinition* actual = add(MBoundFunctionNumArgs::New(alloc, callee));
  MDefinition* least = add(MConstant::NewInt32(alloc, count));
  MDefinition* hasTooFew = add(
      MCompare::New(alloc, actual, least, JSOp::Lt, MCompare::Compare_Int32));

  // The mask acts on an odd number.
  return add(MSpectreMaskObject::New(
      alloc, callee, add(MBooleanToInt32::New(alloc, hasTooFew))));
}

}  // namespace js::jit::spectre
