/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Wasm's bounds checks, with the mask on the path to the access.

#ifndef jit_spectre_rules_WasmBounds_h
#define jit_spectre_rules_WasmBounds_h

#include "jit/spectre/policy/Policy.h"

#ifdef JS_SPECMONKEY_CODEGEN

#  include "jit/MacroAssembler.h"
#  include "jit/spectre/arch/Primitives.h"

namespace js::jit::spectre {

// A bounds check and its mask, with a Register or an Address for |limit|. False
// if upstream's are to be used.
template <typename Limit>
[[nodiscard]] bool TryCheckWasmIndex(MacroAssembler& masm,
                                     Assembler::Condition condition,
                                     Register index, Limit limit,
                                     arch::Width width, Label* label);

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_CODEGEN

#endif  // jit_spectre_rules_WasmBounds_h
