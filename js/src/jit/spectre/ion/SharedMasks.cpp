/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// One mask for the accesses of a loop's turn that have the same index, as in
// |c[i] = a[i] + b[i]|, if their checks are out of the way. It is made against
// the least of their lengths, which is computed before the loop.
//
// Why it is safe on a mispredicted path: the least is picked with no branch, so
// an index that passes the mask is below each length.
//
// Why it changes nothing on the right path: no check lies between the two
// masks, so whatever keeps the index below the second length has done so at the
// first.

#include <algorithm>

#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/Rewrites.h"
#include "jit/spectre/rules/EmptyBuffers.h"
#include "jit/spectre/rules/Precondition.h"

namespace js::jit::spectre {

static bool HasLengthOfArray(MSpectreMaskIndex* mask, MBasicBlock* loop) {
  MDefinition* length = mask->length();
  return (length->isInitializedLength() || length->isArrayBufferViewLength()) &&
         IsInvariant(length, loop);
}

static void Merge(MSpectreMaskIndex* first, MSpectreMaskIndex* second,
                  MBasicBlock* loop) {
  if (!Holds(Precondition::FirstLengthIsLeast,
             first->length() == second->length())) {
    auto* least = MMinMax::NewMin(loop->graph().alloc(), first->length(),
                                  second->length(), first->type());
    MBasicBlock* before = loop->loopPredecessor();
    before->insertBefore(before->lastIns(), least);
    first->replaceOperand(1, least);
  }
  second->justReplaceAllUsesWith(first);
  second->block()->discard(second);
}

static bool ShareMasksInBlock(MBasicBlock* block, MBasicBlock* loop) {
  // This bounds the time for each mask.
  constexpr size_t MostMasks = 16;
  Vector<MSpectreMaskIndex*, MostMasks, SystemAllocPolicy> sinceLastCheck;

  for (MInstructionIterator next = block->begin(); next != block->end();) {
    MInstruction* ins = *next++;
    if (ins->isBoundsCheck() || ins->isBoundsCheckLower() ||
        sinceLastCheck.length() == MostMasks) {
      sinceLastCheck.clear();
    }
    if (!ins->isSpectreMaskIndex() ||
        !HasLengthOfArray(ins->toSpectreMaskIndex(), loop)) {
      continue;
    }
    MSpectreMaskIndex* mask = ins->toSpectreMaskIndex();
    auto first = std::ranges::find_if(sinceLastCheck, [&](auto* earlier) {
      return earlier->index() == mask->index() &&
             FirstLengthOf(earlier)->op() == mask->length()->op();
    });
    if (first == sinceLastCheck.end()) {
      if (!sinceLastCheck.append(mask)) {
        return false;
      }
    } else if (block->graph().alloc().ensureBallast()) {
      Merge(*first, mask, loop);
    } else {
      return false;
    }
  }
  return true;
}

bool ShareMasksIn(MBasicBlock* loop, LoopBody body) {
  return std::all_of(body.begin(), body.end(), [&](MBasicBlock* block) {
    return ShareMasksInBlock(block, loop);
  });
}

}  // namespace js::jit::spectre
