/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What Ion's wasm code learns about a type from an ordinary branch.
//
// Invariant: no field is read as that type if the branch was mispredicted.

#ifndef jit_spectre_rules_WasmReferences_h
#define jit_spectre_rules_WasmReferences_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_X64

#  include "jit/MIR-wasm.h"
#  include "jit/MIRGenerator.h"
#  include "jit/MIRGraph.h"

namespace js::jit::spectre {

// Ion drops a cast that a branch on |ref.test| has decided. The test's fence
// follows that branch only if lowering has fused the two.
inline bool NeedsFenceForDroppedCast(MIRGenerator& mir, MBasicBlock* block) {
  if (!mir.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    return false;
  }
  if (block->numPredecessors() != 1) {
    return true;
  }
  MControlInstruction* branch = block->getPredecessor(0)->lastIns();
  if (!branch->isTest() || branch->toTest()->ifTrue() != block) {
    return true;
  }
  MDefinition* test = branch->toTest()->input();
  return !(test->isWasmRefTestAbstract() || test->isWasmRefTestConcrete()) ||
         !test->isEmittedAtUses();
}

// For the |block| that a compare of tags leads to if they match. Returns the
// |exception| to read the payload from, which is null if they do not.
inline MDefinition* NullUnlessTagMatches(MIRGenerator& mir, MBasicBlock* block,
                                         MDefinition* exception) {
  if (!mir.spectrePolicy().closesGapsIn(Mitigation::Object)) {
    return exception;
  }
  MTest* branch = block->getPredecessor(0)->lastIns()->toTest();
  MOZ_ASSERT(block->numPredecessors() == 1 && branch->ifTrue() == block);
  auto* null = MWasmNullConstant::New(mir.alloc(), wasm::MaybeRefType());
  auto* select =
      MWasmSelect::New(mir.alloc(), exception, null, branch->input());
  block->add(null);
  block->add(select);
  return select;
}

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_WasmReferences_h
