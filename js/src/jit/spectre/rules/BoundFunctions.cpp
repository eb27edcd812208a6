/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/BoundFunctions.h"

#include <algorithm>

#include "jit/CacheIRCompiler.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/rules/Poison.h"
#include "vm/BoundFunctionObject.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

void PoisonWithTarget(MacroAssembler& masm, CacheRegisterAllocator& allocator,
                      ObjOperandId target, Register bound) {
  if (BeginSite(masm, Mitigation::Object)) {
    Register guarded = allocator.useRegister(masm, target);
    masm.testPtr(guarded, guarded);
    SPECTRE_POISON(masm, Object, Assembler::Zero, bound);
  }
}

void PoisonBoundArray(MacroAssembler& masm, Register bound, size_t count,
                      Register array) {
  count = std::max(count, BoundFunctionObject::MaxInlineBoundArgs + 1);
  Address flags(bound, BoundFunctionObject::offsetOfFlagsSlot());
  Imm32 least(int32_t(count << BoundFunctionObject::NumBoundArgsShift));
  SPECTRE_POISON_IF(masm, Object, flags, Assembler::Below, least, array);
}

MDefinition* MaskBoundFunction(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* callee,
                               uint32_t count) {
  if (!BeginSite(mir, Mitigation::Object)) {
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
