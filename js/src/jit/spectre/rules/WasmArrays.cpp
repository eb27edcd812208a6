/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/rules/WasmArrays.h"

#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/observer/Sites.h"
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
  if (!BeginSite(mir, Mitigation::Index)) {
    return array;
  }
  MDefinition* guarded = NullUnless(mir, block, length, array);
  // Before its check it would be null on the right path too.
  guarded->setNotMovable();
  return guarded;
}

}  // namespace js::jit::spectre
