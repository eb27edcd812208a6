/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// [SMDOC] Retpoline and randpoline
//
// Both keep the predictor of indirect branches from being steered, and both
// take the place of every indirect jump and call that the assembler is asked
// for. They keep the flags and all registers but r11, the scratch register. A
// call's sequence ends with its call, so that return addresses, and what the
// engine keeps at and before them, are as without it.
//
// A retpoline turns the branch into a return, whose prediction it has just
// pointed at a harmless loop. Randpoline.h tells of the other.

#ifndef jit_spectre_arch_x64_IndirectBranches_h
#define jit_spectre_arch_x64_IndirectBranches_h

#ifdef JS_SPECMONKEY_X64

#  include <stddef.h>
#  include <stdint.h>

#  include "jit/spectre/policy/HeavyOptions.h"

namespace js::jit {

class AssemblerX86Shared;
class Operand;

namespace spectre {

void EmitHardenedJump(AssemblerX86Shared& masm, const Operand& target);
void EmitHardenedCall(AssemblerX86Shared& masm, const Operand& target);

// Takes the direct branch that ends at |source| to |target|, for when that is
// out of its reach.
void EmitFarJump(AssemblerX86Shared& masm, int32_t source, void* target);

// Around a move of a 64-bit immediate to r11, these call that address. Linking
// makes the call direct if the address is within reach.
void BeginKnownCall(AssemblerX86Shared& masm);
void EndKnownCall(AssemblerX86Shared& masm);

// A branch whose destination is chosen when its code is linked. It is kept as a
// CodeLabel, which every linker and wasm's cache carry already, and whose
// target lies within the bytes to patch, as that of no other can.
enum class BranchSite { ToRandomSlot = 1, ToKnownTarget };

inline bool IsBranchSite(size_t patchAt, size_t target) {
  return patchAt - target == size_t(BranchSite::ToRandomSlot) ||
         patchAt - target == size_t(BranchSite::ToKnownTarget);
}

void LinkBranchSite(uint8_t* code, size_t patchAt, size_t target);

// False, and does nothing, for a CodeLabel that is no such branch.
[[nodiscard]] bool TryUnlinkBranchSite(uint8_t* code, size_t patchAt,
                                       size_t target);

// To follow the linking of a wasm module, which has put the addresses of its
// builtins in the code.
template <typename Links>
void LinkKnownCalls(uint8_t* code, const Links& links) {
  if (!gHeavy.prefersDirectBranches()) {
    return;
  }
  for (auto link : links) {
    if (IsBranchSite(link.patchAtOffset, link.targetOffset)) {
      LinkBranchSite(code, link.patchAtOffset, link.targetOffset);
    }
  }
}

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_arch_x64_IndirectBranches_h
