/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Ion's calls whose arguments are counted at run time.
//
// Invariant: a callee finds only values where it looks for its arguments, or
// has a stack pointer that faults, whichever way any branch was predicted.
//
// To poison the callee would not do. Its address is predicted, so it would run.

#ifndef jit_spectre_rules_Frames_h
#define jit_spectre_rules_Frames_h

#include "jit/spectre/arch/x64/Constants.h"

#ifdef JS_SPECMONKEY_X64

namespace js::jit {

class MBasicBlock;
class MDefinition;
class MIRGenerator;

namespace spectre {

// Makes a value of the last word of the |size| bytes that were reserved for
// arguments. It may be padding, which a wrong path takes for a formal.
void ClearPadding(MacroAssembler& masm, Register size);

// For a call from a frame of |frameSize|, once |this| has been pushed.
void PoisonUnlessFormalsFit(MacroAssembler& masm, Register callee,
                            Register argc, bool isConstructing,
                            uint32_t frameSize, Register temp);

// Yields the bound function |callee| if it keeps at least |count| arguments in
// an array, and else null.
MDefinition* MaskBoundFunction(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* callee,
                               uint32_t count);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Frames_h
