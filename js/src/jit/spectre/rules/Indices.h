/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Indices that upstream computes after its mask, or checks with a branch alone.

#ifndef jit_spectre_rules_Indices_h
#define jit_spectre_rules_Indices_h

#include "jit/spectre/observer/Sites.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include <stdint.h>

#  include "jit/Registers.h"

namespace js::jit {

class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MInstruction;
class MIRGenerator;
class TempAllocator;

namespace spectre {

// For the intrinsic that trusts self-hosted code to read an argument that the
// frame has.
MDefinition* MaskArgumentIndex(const MIRGenerator& mir, TempAllocator& alloc,
                               MBasicBlock* block, MDefinition* index);

// For an |index| that Ion has made from a masked one, to be used by |access|.
MDefinition* MaskDerivedIndex(const MIRGenerator& mir, TempAllocator& alloc,
                              MInstruction* access, MDefinition* index,
                              MDefinition* length);

// For an |access| that was moved from a subarray to its |view|. Its index was
// masked against the subarray, and then had that one's start added.
void MaskAgainstView(const MIRGenerator& mir, TempAllocator& alloc,
                     MInstruction* access, MDefinition* view);

// To follow the branch that takes a word for an int32. Later checks look at the
// low half, and accesses use the whole register.
void CutToInt32(MacroAssembler& masm, Register index);

// Sets all the inline elements of a new |array|, whose initialised length is
// stored before they are copied.
void FillFixedElements(MacroAssembler& masm, Register array, uint32_t capacity,
                       Register temp);

// For the |buffer| of a resizable |view| that is taken to track a shared one.
void PoisonBufferUnlessTracked(MacroAssembler& masm, Register view,
                               Register buffer, Register temp);

// Turns the |bytes| of a resizable typed |array| into its length. False if
// upstream's branches on the class are to be used.
[[nodiscard]] bool TryCountElements(MacroAssembler& masm, Register array,
                                    Register bytes, Register temp);

// Makes an index that faults of one that is no argument of the frame.
void PoisonUnlessArgument(MacroAssembler& masm, Register index,
                          Place place = Place());

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Indices_h
