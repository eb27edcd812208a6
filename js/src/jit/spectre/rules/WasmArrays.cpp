/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/WasmArrays.h"

#include "jit/MIR-wasm.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/rules/Poison.h"
#include "jit/spectre/rules/WasmReferences.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

bool TryZeroWithoutLoop(MacroAssembler& masm, Register data, uint32_t bytes) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  for (uint32_t offset = 0; offset < bytes; offset += sizeof(void*)) {
    masm.storePtr(ImmWord(0), Address(data, offset));
  }
  return true;
}

MDefinition* MaskFillIndex(MIRGenerator& mir, MBasicBlock* block,
                           MDefinition* index, MDefinition* limit) {
  if (!BeginSite(mir, Mitigation::Index)) {
    return index;
  }
  auto* mask = MSpectreMaskIndex::New(mir.alloc(), index, limit);
  block->add(mask);
  return mask;
}

MDefinition* NullIfEmpty(MIRGenerator& mir, MBasicBlock* block,
                         MDefinition* array, MDefinition* length) {
  return BeginSite(mir, Mitigation::Index)
             ? NullUnless(mir, block, length, array)
             : array;
}

MDefinition* NullUnlessRangeFits(MIRGenerator& mir, MBasicBlock* block,
                                 MDefinition* array, MDefinition* index,
                                 MDefinition* count, MDefinition* length) {
  if (!BeginSite(mir, Mitigation::Index)) {
    return array;
  }
  TempAllocator& alloc = mir.alloc();
  auto add = [&](MInstruction* ins) {
    block->add(ins);
    return ins;
  };
  auto widen = [&](MDefinition* number) {
    return add(
        MExtendInt32ToInt64::New(alloc, number, /* isUnsigned = */ true));
  };
  MDefinition* start = widen(index);
  MDefinition* end =
      add(MAdd::NewWasm(alloc, start, widen(count), MIRType::Int64));
  MDefinition* fits = add(MCompare::NewWasm(alloc, end, widen(length), JSOp::Le,
                                            MCompare::Compare_UInt64));
  return NullUnless(mir, block, fits, array);
}

void PoisonInstanceUnlessRangeFits(MacroAssembler& masm, Register index,
                                   Register count, Register length,
                                   Register temp) {
  if (BeginSite(masm, Mitigation::Index)) {
    masm.computeEffectiveAddress(BaseIndex(index, count, TimesOne), temp);
    masm.cmpPtr(temp, length);
    SPECTRE_POISON_BUFFER(masm, Index, Assembler::Above, InstanceReg);
  }
}

}  // namespace js::jit::spectre
