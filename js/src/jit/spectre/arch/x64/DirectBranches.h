/* This Source Code Form is subject to the terms of the Mozilla Public
 * License, v. 2.0. If a copy of the MPL was not distributed with this
 * file, You can obtain one at http://mozilla.org/MPL/2.0/. */

// Once indirect branches are dear, known targets are worth reaching directly
// (spectre.direct_branches). A direct branch has no target to inject.
//
//   Calls into C++    JIT code is put within 2 GiB of the engine, so that the
//                     linker needs no far jump.
//   Wasm's builtins   See BeginKnownCall in IndirectBranches.h.
//   Ion's switches    Under retpoline, compares take the jump table's place.

#ifndef jit_spectre_arch_x64_DirectBranches_h
#define jit_spectre_arch_x64_DirectBranches_h

#ifdef JS_SPECMONKEY_X64

#  include "mozilla/FunctionRef.h"

#  include <stddef.h>
#  include <stdint.h>

#  include "jit/spectre/policy/HeavyOptions.h"

namespace js::jit {

class Label;
class MacroAssembler;
struct Register;

namespace spectre {

// Where to ask for the process's |bytes| of executable memory.
void* AddressNearEngine(size_t bytes);

// The page to allocate first in that memory, wherever it came to lie.
size_t FirstCodePage(const uint8_t* base, size_t pageCount);

// A randpoline costs less than the compares would.
inline bool PrefersSwitchTree() {
  return gHeavy.retpoline && gHeavy.direct_branches;
}

// Jumps to |caseAt(index)|, for an |index| from |begin| up to |end|.
void EmitSwitchTree(MacroAssembler& masm, Register index, uint32_t begin,
                    uint32_t end, mozilla::FunctionRef<Label*(size_t)> caseAt);

}  // namespace spectre
}  // namespace js::jit

#endif  // JS_SPECMONKEY_X64

#endif  // jit_spectre_arch_x64_DirectBranches_h
