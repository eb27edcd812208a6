/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Values that a mispredicted check of a type could turn into others.

#ifndef jit_spectre_rules_Values_h
#define jit_spectre_rules_Values_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/Registers.h"

namespace js::jit {

struct Address;
class Label;
class MacroAssembler;
class ValueOperand;

namespace spectre {

// Whether a value is boxed with |xor|, and not with upstream's |or|.
[[nodiscard]] bool JoinsTagWithXor(MacroAssembler& masm);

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

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Values_h
