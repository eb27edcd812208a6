/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/Values.h"

#include "jit/CacheIRWriter.h"
#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/Policy.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

// Upstream unboxes with |xor|, so that a value of the wrong type becomes an
// invalid pointer. But it boxes with |or|, which makes that pointer a valid
// object again: a small double, wrongly unboxed and boxed, is an object at the
// address that its bits spell.
//
// Why this is safe on a mispredicted path: boxing with |xor| undoes unboxing
// exactly, and gives back the value that failed the check. A real payload has
// no bit in common with its tag, so there the two are the same.
bool TryJoinTag(MacroAssembler& masm, Register source, Register dest) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Value)) {
    return false;
  }
  masm.xorPtr(source, dest);
  return true;
}

// Self-hosted code checks an object with an ordinary |if|, which poisons
// nothing, and then reads its reserved slots with no check. A stub is attached
// only on the right path, so |object| has a class that the code expects.
void GuardTrustedObject(CacheIRWriter& writer, ObjOperandId operand,
                        JSObject* object) {
  // Ion compiles from Baseline's stubs.
  if (Policy::snapshot(Tier::Shared).closesGapsIn(Mitigation::Object)) {
    writer.guardAnyClass(operand, object->getClass());
  }
}

MDefinition* MaskArgumentIndex(TempAllocator& alloc, MBasicBlock* block,
                               MDefinition* index) {
  auto add = [&](MInstruction* ins) {
    block->add(ins);
    return ins;
  };
  MDefinition* length = add(MArgumentsLength::New(alloc));
  return add(MSpectreMaskIndex::New(
      alloc, add(MToNumberInt32::New(alloc, index)), length));
}

}  // namespace js::jit::spectre
