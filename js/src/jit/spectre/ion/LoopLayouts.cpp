/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// A shape guard stays in a loop if a call or a store there may change some
// shape. But no such thing changes a layout (Layout.h). So where that is all
// that its users rely on, a copy of the guard goes before the loop and has the
// poison, and each turn is left with the bare compare and branch.
//
// Why it is safe on a mispredicted path: the guard in the loop then has the
// second form of ShapeGuards.cpp, like any that follows a poisoned one.

#include <algorithm>

#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/Layout.h"
#include "jit/spectre/ion/Rewrites.h"

namespace js::jit::spectre {

static bool LeavesLayoutToCopy(MGuardShape* guard, MBasicBlock* loop) {
  MDefinition* object = guard->object();
  if (object->isConstant() || !IsInvariant(object, loop) ||
      !Layout::of(guard->shape())) {
    return false;
  }
  Reliance reliance = Reliances(guard).strongest;
  return reliance != Reliance::Nothing && reliance <= Reliance::Layout;
}

bool EnforceLayoutsBefore(MBasicBlock* loop, LoopBody body) {
  TempAllocator& alloc = loop->graph().alloc();
  MBasicBlock* before = loop->loopPredecessor();
  Vector<MDefinition*, 8, SystemAllocPolicy> enforced;

  // A guard that only some turns reach may expect a shape that this loop's
  // object never has.
  for (MBasicBlock* block : body) {
    if (!block->dominates(loop->backedge())) {
      continue;
    }
    for (MInstruction* ins : *block) {
      constexpr size_t MostObjects = 8;
      if (!ins->isGuardShape() || enforced.length() == MostObjects) {
        continue;
      }
      MGuardShape* guard = ins->toGuardShape();
      MDefinition* object = guard->object();
      if (std::ranges::find(enforced, object) != enforced.end() ||
          !LeavesLayoutToCopy(guard, loop)) {
        continue;
      }
      if (!alloc.ensureBallast() || !enforced.append(object)) {
        return false;
      }
      // The object may get its shape only in the loop. After a bailout of this
      // kind, the script is compiled without such copies.
      auto* copy =
          MGuardShape::New(alloc, object, const_cast<Shape*>(guard->shape()));
      copy->setBailoutKind(BailoutKind::InstructionReordering);
      before->insertBefore(before->lastIns(), copy);
      guard->replaceOperand(0, copy);
    }
  }
  return true;
}

}  // namespace js::jit::spectre
