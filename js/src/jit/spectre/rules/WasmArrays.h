/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// GC arrays.
//
// Invariant: a new array shows nothing that its memory held before, a loop that
// fills one writes only its elements, and no reference is taken from an empty
// one (see EmptyBuffers.h).
//
// A loop's cursor is poisoned once no element is left, and the array if the
// loop ends with one left. Ion's loop for |array.new| has a mask and no poison
// at its end, so that array is zeroed first.

#ifndef jit_spectre_rules_WasmArrays_h
#define jit_spectre_rules_WasmArrays_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stdint.h>

#  include "jit/Registers.h"

namespace js::jit {

class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MIRGenerator;

namespace spectre {

// Zeroes the few |bytes| that a cell can hold, with no branch. False if
// upstream's loop is to be used.
[[nodiscard]] bool TryZeroWithoutLoop(MacroAssembler& masm, Register data,
                                      uint32_t bytes);

// For the |index| of Ion's loop that fills an array up to |limit|.
MDefinition* MaskFillIndex(MIRGenerator& mir, MBasicBlock* block,
                           MDefinition* index, MDefinition* limit);

// To follow the bounds check of an |array| of references. Returns the array to
// take the data from, which is null if its |length| is zero.
MDefinition* NullIfEmpty(MIRGenerator& mir, MBasicBlock* block,
                         MDefinition* array, MDefinition* length);

// To follow the check that |array| has |count| elements from |index| on.
// Returns the array to fill or copy, which is null if it has not.
MDefinition* NullUnlessRangeFits(MIRGenerator& mir, MBasicBlock* block,
                                 MDefinition* array, MDefinition* index,
                                 MDefinition* count, MDefinition* length);

// Likewise in the baseline compiler, which loads the array again through the
// instance.
void PoisonInstanceUnlessRangeFits(MacroAssembler& masm, Register index,
                                   Register count, Register length,
                                   Register temp);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmArrays_h
