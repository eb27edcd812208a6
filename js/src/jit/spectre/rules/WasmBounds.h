/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Wasm's bounds checks, with the mask on the path to the access.

#ifndef jit_spectre_rules_WasmBounds_h
#define jit_spectre_rules_WasmBounds_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/MacroAssembler.h"

namespace js::jit::spectre {

// To follow the compare of |index| with its limit. False if upstream's branch
// and move are to be used.
[[nodiscard]] bool TryBranchAndMaskWasmIndex(MacroAssembler& masm,
                                             Assembler::Condition condition,
                                             Register index, Label* label);

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmBounds_h
