/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Values that a mispredicted check of a type could turn into others.

#ifndef jit_spectre_rules_Values_h
#define jit_spectre_rules_Values_h

#include "jit/CacheIR.h"
#include "jit/Registers.h"
#include "js/TypeDecls.h"

#ifdef JS_SPECMONKEY_X64

namespace js::jit {

struct Address;
class CacheIRWriter;
class Label;
class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MInstruction;
class MIRGenerator;
class TempAllocator;
class ValueOperand;

namespace spectre {

// Joins a tag and a payload, one in |source| and one in |dest|. False if
// upstream's |or| is to be used.
[[nodiscard]] bool TryJoinTag(MacroAssembler& masm, Register source,
                              Register dest);

// For a barrier: jumps unless |value| is a cell, and yields the cell's chunk.
// False if upstream's form is to be used.
[[nodiscard]] bool TryFindChunkIfCell(MacroAssembler& masm,
                                      const ValueOperand& value, Register chunk,
                                      Label* notCell);
[[nodiscard]] bool TryFindChunkIfCell(MacroAssembler& masm,
                                      const Address& value, Register chunk,
                                      Label* notCell);

// For a barrier whose caller has branched on |value|, which |cell| was unboxed
// from.
void PoisonUnlessCell(MacroAssembler& masm, const Address& value,
                      Register cell);

// For the double |widened| that Ion has made of the float32 |narrow|.
void CanonicalizeWidened(MacroAssembler& masm, MDefinition* narrow,
                         FloatRegister widened);

// For an intrinsic that trusts self-hosted code to have checked its operand.
void GuardTrustedObject(CacheIRWriter& writer, ObjOperandId operand,
                        JSObject* object);

// Likewise for the intrinsic that reads an argument of the frame.
MDefinition* MaskArgumentIndex(TempAllocator& alloc, MBasicBlock* block,
                               MDefinition* index);

// For an |access| that was moved from a subarray to its |view|. Its index was
// masked against the subarray, and then had that one's start added.
void MaskAgainstView(const MIRGenerator& mir, TempAllocator& alloc,
                     MInstruction* access, MDefinition* view);

// Sets all the inline elements of a new |array|, whose initialised length is
// stored before they are copied.
void FillFixedElements(MacroAssembler& masm, Register array, uint32_t capacity,
                       Register temp);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_Values_h
