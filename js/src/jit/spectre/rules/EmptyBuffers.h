/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Element zero of a buffer of values that has none.
//
// Invariant: no wrong path takes a value or a reference from an empty buffer,
// nor hands one to a barrier.
//
// A mask yields index zero, and an index that is zero gets no mask. What lies
// there is stale, and a script may have left the bits of an object in it. So
// where the check's flags are at hand they poison the buffer too, or the mask
// yields an index that faults. Elsewhere the access gets a compare of its own.
// A word that is cut to an int32 needs none of these.

#ifndef jit_spectre_rules_EmptyBuffers_h
#define jit_spectre_rules_EmptyBuffers_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit {

class LInstruction;
class MacroAssembler;
class MDefinition;
class MIRGenerator;
class MSpectreMaskIndex;
class ValueOperand;

namespace spectre {

// The length of |mask|, or one of them if it has the least of several.
MDefinition* FirstLengthOf(MSpectreMaskIndex* mask);

// Whether |mask| is to yield arch::FaultingIndex in place of zero.
bool YieldsFaultingIndex(MSpectreMaskIndex* mask);

// Before |ins|, which may be any of Ion's instructions.
void PoisonElementsIfEmpty(MacroAssembler& masm, LInstruction* ins);

// After Ion has loaded |argument| from its frame. The load may have been
// hoisted, and so run with no arguments on the right path too.
void PoisonIfFrameIsEmpty(MacroAssembler& masm, const MIRGenerator& mir,
                          const ValueOperand& argument);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_EmptyBuffers_h
