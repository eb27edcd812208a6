/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Removes a guard of a native class that an earlier guard has enforced.
//
// Self-hosted code guards an iterator, and GuardTrustedObject does so again for
// each of its slots. Each such guard would wait for the last one's poison.
// Upstream keeps one after any store, since a proxy can change its class.
//
// Why it is safe on a mispredicted path: the users get the earlier guard's
// result, which is null or has this class for good.

#include "jit/MIR.h"
#include "jit/MIRGraph.h"
#include "jit/spectre/ion/Rewrites.h"
#include "js/HashTable.h"

namespace js::jit::spectre {

bool FoldRepeatedGuards(MIRGraph& graph) {
  HashMap<MDefinition*, MGuardToClass*, DefaultHasher<MDefinition*>,
          SystemAllocPolicy>
      lastGuardOf;
  for (MBasicBlock* block : graph) {
    for (MInstructionIterator next = block->begin(); next != block->end();) {
      MInstruction* ins = *next++;
      if (!ins->isGuardToClass() ||
          !ins->toGuardToClass()->getClass()->isNativeObject()) {
        continue;
      }
      MGuardToClass* guard = ins->toGuardToClass();
      auto last = lastGuardOf.lookup(guard->object());
      if (last && last->value()->getClass() == guard->getClass() &&
          last->value()->block()->dominates(block)) {
        guard->replaceAllUsesWith(last->value());
        block->discard(guard);
      } else if (!lastGuardOf.put(guard->object(), guard) ||
                 !lastGuardOf.put(guard, guard)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace js::jit::spectre
