/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// New GC arrays.
//
// Invariant: a new array shows nothing that its memory held before, and the
// loop that initialises it writes only its elements.
//
// A loop's cursor is poisoned once no element is left, and the array if the
// loop ends with one left. Ion's loop for |array.new| has a mask and no poison
// at its end, so that array is zeroed first.

#ifndef jit_spectre_rules_WasmArrays_h
#define jit_spectre_rules_WasmArrays_h

#include "jit/spectre/rules/Poison.h"

#ifdef JS_SPECMONKEY_X64

namespace js::jit::spectre {

// Zeroes the few |bytes| that a cell can hold, with no branch. False if
// upstream's loop is to be used.
[[nodiscard]] inline bool TryZeroWithoutLoop(MacroAssembler& masm,
                                             Register data, uint32_t bytes) {
  if (!masm.spectrePolicy().closesGapsIn(Mitigation::Index)) {
    return false;
  }
  for (uint32_t offset = 0; offset < bytes; offset += sizeof(void*)) {
    masm.storePtr(ImmWord(0), Address(data, offset));
  }
  return true;
}

}  // namespace js::jit::spectre

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_rules_WasmArrays_h
