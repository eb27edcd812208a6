/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Unboxing of pointers that does not rest on a non-canonical address faulting.

#ifndef jit_spectre_rules_Unboxing_h
#define jit_spectre_rules_Unboxing_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

namespace js::jit {

class MacroAssembler;
struct Register;

namespace spectre {

// To follow the |xor| that unboxed |pointer|. It writes the flags.
void MaskUnboxed(MacroAssembler& masm, Register pointer);

// To follow the branch on the bits that the |xor| left above |pointer|.
void PoisonUnboxed(MacroAssembler& masm, Register pointer);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Unboxing_h
