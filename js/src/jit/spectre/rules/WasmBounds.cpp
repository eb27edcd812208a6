/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Invariant: the index that reaches a wasm access is below its limit or zero,
// whichever way the check was predicted.
//
//   upstream                     ours, in Ion         ours, in the baseline
//     cmp   index, limit           cmp    index, limit    cmp    index, limit
//     jb    ok                     jae    trap            cmovae index, zero
//     cmovb index, limit           cmovae index, zero     jb     ok
//     ud2                                                 ud2
//   ok:                                                 ok:
//
// Why it is safe on a mispredicted path: the move lies on every path from the
// compare to the access. A trap never resumes, so it does not miss the index.
// Zero and not the limit, since a table or an array has no guard page after it.

#include "jit/spectre/rules/WasmBounds.h"

#include "jit/spectre/rules/Poison.h"

#include "jit/MacroAssembler-inl.h"

namespace js::jit::spectre {

template <typename Limit>
bool TryCheckWasmIndex(MacroAssembler& masm, Assembler::Condition condition,
                       Register index, Limit limit, arch::Width width,
                       Label* label) {
  if (!BeginSite(masm, Mitigation::Index)) {
    return false;
  }
  arch::Compare(masm, index, limit, width);
  // Asm.js jumps over an access that is out of bounds, and keeps its index.
  if (condition == Assembler::AboveOrEqual) {
    masm.j(condition, label);
  }
  SPECTRE_POISON(masm, Index, Assembler::AboveOrEqual, index);
  if (condition != Assembler::AboveOrEqual) {
    masm.j(condition, label);
  }
  return true;
}

template bool TryCheckWasmIndex(MacroAssembler&, Assembler::Condition, Register,
                                Register, arch::Width, Label*);
template bool TryCheckWasmIndex(MacroAssembler&, Assembler::Condition, Register,
                                Address, arch::Width, Label*);

}  // namespace js::jit::spectre
