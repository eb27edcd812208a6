/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Wasm's casts of a reference.
//
// Invariant: the result of a cast is null or of the type that it asked for,
// whichever way any branch was predicted.
//
//       cmp    type, wanted
//       je     done
//       ...                     ; loads a supertype
//       cmp    type, wanted
//       jne    trap
//     done:
//       cmovne reference, zero
//
// Why it is safe on a mispredicted path: every edge into |done| comes straight
// from a compare that is equal only for null or for that type. What the check
// itself reads has poisons of its own.
//
// A test yields a number and admits no access, so it needs none of this. For
// that to hold, Ion keeps a cast that a branch on a test has decided.

#ifndef jit_spectre_rules_WasmCasts_h
#define jit_spectre_rules_WasmCasts_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/Registers.h"
#  include "wasm/WasmValType.h"

namespace js::jit {

class Label;
class MacroAssembler;

namespace spectre {

// To follow the check of a cast that jumps on failure.
void PoisonUnlessCast(MacroAssembler& masm, Register reference,
                      wasm::RefType type);

// Within that check, to follow the branch that takes |object| for one of
// wasm's.
void PoisonUnlessWasmObject(MacroAssembler& masm, Register object,
                            wasm::RefType type);

// The baseline compiler's |br_on_cast|, whose reference goes on in ReturnReg.
// False if upstream's form is to be used.
[[nodiscard]] bool TryBranchOnCast(MacroAssembler& masm,
                                   wasm::MaybeRefType source,
                                   wasm::RefType type, Label* label,
                                   bool jumpsOnSuccess, Register superSTV,
                                   Register scratch1, Register scratch2);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmCasts_h
