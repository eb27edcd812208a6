/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// The resumption of a generator, which builds its frame anew.
//
// Invariant: the generator's code finds the frame that it left, or has frame
// and stack pointers that fault, whichever way any branch was predicted.
//
// Each edge that wrongly leaves something out nulls the generator, and the last
// step hands that on to both pointers. To leave it at the generator would not
// do: the jump into its code is predicted, so that would run.

#ifndef jit_spectre_rules_Generators_h
#define jit_spectre_rules_Generators_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/Registers.h"

namespace js::jit {

class MacroAssembler;

namespace spectre {

// Self-hosted code has checked |generator| with ordinary branches.
void PoisonUnlessSuspended(MacroAssembler& masm, Register generator);

// To follow the loop that pushes its values, with that loop's flags. It leaves
// them as the edge has them that rightly finds no values.
void PoisonUnlessAllPushed(MacroAssembler& masm, Register generator);

// To follow the label where those two edges join.
void PoisonFrameUnlessComplete(MacroAssembler& masm);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_Generators_h
