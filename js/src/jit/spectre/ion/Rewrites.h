/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Changes to the optimized graph, just before lowering, that let the Lowerer
// place fewer or cheaper poisons. They add guards, merge masks, and remove a
// check only where another makes it too. The PoisonCheck sees the graph as they
// leave it.

#ifndef jit_spectre_ion_Rewrites_h
#define jit_spectre_ion_Rewrites_h

#ifdef JS_SPECMONKEY_CODEGEN

#  include "mozilla/Span.h"

namespace js::jit {

class MBasicBlock;
class MCall;
class MDefinition;
class MIRGenerator;
class MIRGraph;

namespace spectre {

// All of those below. False if memory ran out.
[[nodiscard]] bool RewriteForLowering(const MIRGenerator& mir, MIRGraph& graph);

// Calls.cpp
void FoldCalleeGuards(MCall* call);

// RepeatedGuards.cpp
[[nodiscard]] bool FoldRepeatedGuards(MIRGraph& graph);

// A loop's own blocks, in reverse postorder and without those of inner loops.
using LoopBody = mozilla::Span<MBasicBlock* const>;

// LoopLayouts.cpp
[[nodiscard]] bool EnforceLayoutsBefore(MBasicBlock* loop, LoopBody body);
// SharedMasks.cpp
[[nodiscard]] bool ShareMasksIn(MBasicBlock* loop, LoopBody body);

// Whether |def| is made before the loop that begins with that block.
bool IsInvariant(MDefinition* def, MBasicBlock* loop);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_ion_Rewrites_h
