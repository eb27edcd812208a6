/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Calls whose arguments are counted at run time.
//
// Invariant: a callee finds only values where it looks for its arguments, or
// has a stack pointer that faults, whichever way any branch was predicted.
//
// To poison the callee would not do in general. Its address is predicted, so it
// would run. That is harmless only at a call which has a fixed count of
// arguments, and has never had a target with more formals than that.

#ifndef jit_spectre_rules_Frames_h
#define jit_spectre_rules_Frames_h

#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit::spectre {

// For a frame that a loop has left short, if the flags say |condition|. Whoever
// reads the frame does so through the stack pointer, or a copy of it. This
// leaves the flags at Zero, as an edge that rightly skips the loop has them.
void PoisonShortFrame(MacroAssembler& masm, Assembler::Condition condition,
                      Place place = Place());

// An inline cache that spreads an array or an arguments object takes it from
// the stack once more, and not from the guards that have poisoned it. These
// check it again, so that the count which it yields, and all that follows,
// rests on that.
void PoisonUnlessArray(MacroAssembler& masm, Register object);
void PoisonUnlessFilled(MacroAssembler& masm, Register elements);
void PoisonUnlessArgumentsObject(MacroAssembler& masm, Register object);

// For the loop that moves a callee's arguments from |source|, up to the |last|
// one. The first begins each turn. The second follows it, and clobbers |last|.
void PoisonDestinationIfMovedAll(MacroAssembler& masm, Register source,
                                 Register last, Register destination);
void PoisonUnlessAllMoved(MacroAssembler& masm, Register source, Register last);

// True if |new.target| is to be moved with no branch on the padding. A needless
// copy lands where the padding then overwrites it.
bool AlwaysMovesNewTarget(MacroAssembler& masm);

// For a join of two edges in the interpreter's prologue: one that has made the
// function's scope, and one that skips that and rightly has the flags at Zero.
// It leaves them at NonZero, as the edge has them that finds no function.
void PoisonFrameIfScopeIsMissing(MacroAssembler& masm);

// The lowest word of flags and formals that has more of those than |argc|.
Imm32 FirstWithMoreFormals(uint32_t argc);

// For the generic call, just before it loads the code of |callee|.
void PoisonUnlessJitEntry(MacroAssembler& masm, Register callee);

// Makes a value of the last word of the |size| bytes that were reserved for
// arguments. It may be padding, which a wrong path takes for a formal.
void ClearPadding(MacroAssembler& masm, Register size);

// For a call from a frame of |frameSize|, once |this| has been pushed.
void PoisonUnlessFormalsFit(MacroAssembler& masm, Register callee,
                            Register argc, bool isConstructing,
                            uint32_t frameSize, Register temp);

}  // namespace js::jit::spectre

#  define SPECTRE_POISON_SHORT_FRAME(...) \
    js::jit::spectre::PoisonShortFrame(__VA_ARGS__)

#else
#  define SPECTRE_POISON_SHORT_FRAME(...) (void)0
#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Frames_h
