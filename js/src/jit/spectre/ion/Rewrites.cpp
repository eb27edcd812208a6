/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

#include "jit/spectre/ion/Rewrites.h"

#include "jit/CompileInfo.h"
#include "jit/MIR.h"
#include "jit/MIRGenerator.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/observer/Sites.h"

namespace js::jit::spectre {

bool IsInvariant(MDefinition* def, MBasicBlock* loop) {
  return def->block()->dominates(loop->loopPredecessor());
}

// OSR may enter a loop in its middle, and may be all that enters it.
static bool IsLoopWithOneEntry(MBasicBlock* block) {
  return block->isLoopHeader() && block->numPredecessors() == 2 &&
         block->dominates(block->backedge());
}

using Blocks = Vector<MBasicBlock*, 16, SystemAllocPolicy>;

static bool FindBodyOf(MBasicBlock* loop, Blocks& body) {
  body.clear();
  for (ReversePostorderIterator block = loop->graph().rpoBegin(loop);
       block != loop->graph().rpoEnd() && block->id() <= loop->backedge()->id();
       block++) {
    if (block->loopDepth() == loop->loopDepth() && loop->dominates(*block) &&
        !body.append(*block)) {
      return false;
    }
  }
  return true;
}

bool RewriteForLowering(const MIRGenerator& mir, MIRGraph& graph) {
  if (mir.compilingWasm()) {
    return true;
  }
  bool guardsObjects = BeginSite(mir, Mitigation::Object);
  bool hoists = guardsObjects && !mir.outerInfo().hadReorderingBailout();
  bool masksIndices = BeginSite(mir, Mitigation::Index);
  if (!guardsObjects && !masksIndices) {
    return true;
  }

  if (guardsObjects && !FoldRepeatedGuards(graph)) {
    return false;
  }
  Blocks body;
  for (MBasicBlock* block : graph) {
    for (MInstruction* ins : *block) {
      if (masksIndices && ins->isCall()) {
        FoldCalleeGuards(ins->toCall());
      }
    }
    if (IsLoopWithOneEntry(block) &&
        (!FindBodyOf(block, body) ||
         (hoists && !EnforceLayoutsBefore(block, body)) ||
         (masksIndices && !ShareMasksIn(block, body)))) {
      return false;
    }
  }
  return true;
}

}  // namespace js::jit::spectre
