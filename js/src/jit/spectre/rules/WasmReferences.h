/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// What wasm code learns about a reference from a branch, other than by a cast.
//
// Invariant: no field is read as that of a tag if the branch that said so was
// mispredicted.

#ifndef jit_spectre_rules_WasmReferences_h
#define jit_spectre_rules_WasmReferences_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/Registers.h"

namespace js::jit {

struct Address;
class MacroAssembler;
class MBasicBlock;
class MDefinition;
class MIRGenerator;

namespace spectre {

// Yields |reference|, or null if the i32 |condition| is zero, with no branch.
MDefinition* NullUnless(MIRGenerator& mir, MBasicBlock* block,
                        MDefinition* condition, MDefinition* reference);

// For the |block| that a compare of tags leads to if they match. Returns the
// |exception| to read the payload from, which is null if they do not.
MDefinition* NullUnlessTagMatches(MIRGenerator& mir, MBasicBlock* block,
                                  MDefinition* exception);

// For a reference that is about to be boxed as a |string|, with the flags of
// the test that told it from an object. It writes them.
void PoisonUnlessString(MacroAssembler& masm, Register string);

// For a barrier whose caller has branched on |reference|, which |cell| was
// taken from. An i31 is an address that the script picks.
void PoisonIfI31(MacroAssembler& masm, const Address& reference, Register cell);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmReferences_h
